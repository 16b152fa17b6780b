package io.tallywatch.models.prophet;

import io.tallywatch.models.Estimate;
import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.calendar.Holidays;
import io.tallywatch.models.internal.online.Horizons;
import io.tallywatch.models.prophet.ProphetModel.HolidayEffects;
import io.tallywatch.models.prophet.ProphetModel.TrendSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.special.Erf;

/** Provides {@code prophet}: a trend with changepoints, plus seasons and holidays. */
public final class ProphetProvider implements ModelProvider {
  private static final int MAX_CHANGEPOINTS = 200;
  private static final int MAX_SEASON_TERMS = 400;

  private enum Growth {
    LINEAR,
    FLAT
  }

  @Override
  public String name() {
    return "prophet";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.prophet.ProphetModel");
  }

  @Override
  public Model create(Parameters parameters) {
    ProphetArguments arguments = new ProphetArguments(parameters);
    Mode mode = arguments.mode("seasonality_mode", Mode.ADDITIVE);
    List<Season> seasons = SeasonReader.read(parameters, arguments, mode);
    Compression compression = Compression.read(parameters.section("compression"));
    if (compression != null) {
      seasons = seenThrough(compression, seasons, parameters);
    }
    ProphetModel model =
        new ProphetModel(
            trend(arguments),
            seasons,
            holidays(arguments, mode),
            deviations(arguments),
            compression,
            Horizons.read(parameters));
    arguments.unsupported("mcmc_samples", "0", "the fit is the posterior's mode");
    arguments.unsupported("uncertainty_samples", "", "the band is computed, not sampled");
    arguments.unsupported("stan_backend", "", "Stan is not used");
    arguments.unsupported("scaling", "absmax", "values are scaled by absmax");
    arguments.unsupported("changepoints", "", "they are placed by n_changepoints");
    arguments.unsupported("holidays", "", "holidays come from country_holidays");
    checkSeasons(model, parameters);
    return model;
  }

  private static TrendSettings trend(ProphetArguments arguments) {
    Parameters holder = arguments.holding("growth");
    if (holder.text("growth", "").equalsIgnoreCase("logistic")) {
      throw holder.error(
          "growth",
          "'logistic' is not supported, as a query gives no cap; use linear or flat, and bound it"
              + " with data_range and clip_predictions");
    }
    Growth growth = holder.choice("growth", Growth.LINEAR);
    holder = arguments.holding("n_changepoints");
    int count = holder.integer("n_changepoints", 25);
    holder.require(
        "n_changepoints",
        count >= 0 && count <= MAX_CHANGEPOINTS,
        "must be from 0 to " + MAX_CHANGEPOINTS);
    holder = arguments.holding("changepoint_range");
    double range = holder.number("changepoint_range", 0.8);
    holder.require("changepoint_range", range >= 0 && range <= 1, "must be from 0 to 1");
    if (growth == Growth.FLAT) {
      for (String key : List.of("n_changepoints", "changepoint_range", "changepoint_prior_scale")) {
        arguments.unsupported(key, "", "growth is flat");
      }
    }
    return new TrendSettings(
        growth == Growth.FLAT, count, range, arguments.priorScale("changepoint_prior_scale", 0.05));
  }

  private static HolidayEffects holidays(ProphetArguments arguments, Mode mode) {
    Holidays calendar =
        arguments.holding("country_holidays").value("country_holidays", Holidays::of).orElse(null);
    if (calendar == null) {
      arguments.unsupported("holidays_prior_scale", "", "country_holidays is not set");
      arguments.unsupported("holidays_mode", "", "country_holidays is not set");
    }
    return new HolidayEffects(
        calendar,
        arguments.priorScale("holidays_prior_scale", 10),
        arguments.mode("holidays_mode", mode));
  }

  private static double deviations(ProphetArguments arguments) {
    Parameters holder = arguments.holding("interval_width");
    double width = holder.number("interval_width", 0.8);
    holder.require("interval_width", width > 0 && width < 1, "must be above 0 and below 1");
    return Math.sqrt(2) * Erf.erfInv(width);
  }

  private static List<Season> seenThrough(
      Compression compression, List<Season> seasons, Parameters parameters) {
    List<Season> coarse =
        seasons.stream().map(season -> season.seenThrough(compression.window())).toList();
    for (Season season : seasons) {
      if (!coarse.contains(season)) {
        parameters.warnIfSet(
            "compression",
            "hides the finer detail of '%s'; shorten its window".formatted(season.name()));
      }
    }
    return coarse;
  }

  private static void checkSeasons(ProphetModel model, Parameters parameters) {
    String key = parameters.has("seasonalities") ? "seasonalities" : "tz_seasonalities";
    int terms = model.seasons().stream().mapToInt(Season::columns).sum();
    if (terms > MAX_SEASON_TERMS) {
      throw parameters.error(
          parameters.has(key) ? key : "args",
          "make %d seasonal terms, over the limit of %d; lower the Fourier orders"
              .formatted(terms, MAX_SEASON_TERMS));
    }
    Set<String> taken = new HashSet<>();
    for (String output : Estimate.columnNames(model)) {
      if (!taken.add(output)) {
        throw parameters.error(key, "would give two outputs the name '%s'".formatted(output));
      }
    }
  }
}
