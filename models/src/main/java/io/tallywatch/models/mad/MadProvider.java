package io.tallywatch.models.mad;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Digest;
import io.tallywatch.models.internal.online.OnlineSettings;
import java.util.List;

/** Provides {@code mad_online}: the median ± {@code threshold} median absolute deviations. */
public final class MadProvider implements ModelProvider {
  @Override
  public String name() {
    return "mad_online";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.OnlineMADModel");
  }

  @Override
  public List<String> deprecatedAliases() {
    return List.of("mad", "model.mad.MADModel");
  }

  @Override
  public Model create(Parameters parameters) {
    double threshold = parameters.number("threshold", 2.5);
    parameters.require("threshold", threshold > 0, "must be above 0");
    int compression = parameters.integer("compression", 100);
    parameters.require(
        "compression",
        compression >= Digest.MIN_COMPRESSION && compression <= Digest.MAX_COMPRESSION,
        "must be from %d to %d".formatted(Digest.MIN_COMPRESSION, Digest.MAX_COMPRESSION));
    return new MadModel(threshold, compression, OnlineSettings.read(parameters));
  }
}
