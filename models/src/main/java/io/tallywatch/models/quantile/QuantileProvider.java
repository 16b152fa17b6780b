package io.tallywatch.models.quantile;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Digest;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.models.internal.online.OnlineSettings;
import java.util.List;

/** Provides {@code quantile_online}: running quantiles, for each part of a season if it has one. */
public final class QuantileProvider implements ModelProvider {
  @Override
  public String name() {
    return "quantile_online";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.OnlineQuantileModel");
  }

  @Override
  public Model create(Parameters parameters) {
    List<Double> q =
        parameters.list("quantiles", Scalars::finiteNumber).orElse(List.of(0.01, 0.5, 0.99));
    parameters.require(
        "quantiles",
        q.size() == 3
            && q.get(0) >= 0
            && q.get(0) <= q.get(1)
            && q.get(1) <= q.get(2)
            && q.get(2) <= 1,
        "must be three rising numbers from 0 to 1, such as [0.01, 0.5, 0.99]");
    double iqrThreshold = parameters.number("iqr_threshold", 0);
    parameters.require("iqr_threshold", iqrThreshold >= 0, "must be 0 or more");
    double smoothing = parameters.number("global_smoothing", 0);
    parameters.require("global_smoothing", smoothing >= 0 && smoothing <= 1, "must be from 0 to 1");
    int compression = parameters.integer("compression", 100);
    parameters.require(
        "compression",
        compression >= Digest.MIN_COMPRESSION && compression <= Digest.MAX_COMPRESSION,
        "must be from %d to %d".formatted(Digest.MIN_COMPRESSION, Digest.MAX_COMPRESSION));
    Season season = Season.read(parameters);
    if (season.buckets() == 0 && smoothing > 0) {
      parameters.warnIfSet("global_smoothing", Season.NEEDS_BOTH);
    }
    return new QuantileModel(
        q.get(0),
        q.get(1),
        q.get(2),
        iqrThreshold,
        season,
        smoothing,
        parameters.flag("use_transform", false),
        compression,
        OnlineSettings.read(parameters));
  }
}
