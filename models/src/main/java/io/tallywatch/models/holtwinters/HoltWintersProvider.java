package io.tallywatch.models.holtwinters;

import static io.tallywatch.models.internal.offline.Arguments.holding;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.models.internal.Shortfalls;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Provides {@code holtwinters}: exponential smoothing of a level, a trend and a season. */
public final class HoltWintersProvider implements ModelProvider {
  private final Shortfalls shortfalls = new Shortfalls();

  @Override
  public String name() {
    return "holtwinters";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.holtwinters.HoltWinters");
  }

  @Override
  public Model create(Parameters parameters) {
    double threshold = parameters.number("z_threshold", 2.5);
    parameters.require("z_threshold", threshold > 0, "must be above 0");
    Form form = readForm(parameters);
    long frequency = millis(parameters, "frequency").orElse(0L);
    long season = millis(parameters, "seasonality").orElse(Duration.ofDays(1).toMillis());
    Parameters counted = holding("seasonal_periods", parameters);
    Optional<Integer> periods = counted.value("seasonal_periods", Scalars::integer);
    counted.require("seasonal_periods", periods.orElse(2) >= 2, "must be 2 or more");
    if (form.season() == Term.NONE) {
      parameters.warnIfSet("seasonality", "has no effect: seasonal is none");
      counted.warnIfSet("seasonal_periods", "has no effect: seasonal is none");
    } else if (periods.isPresent()) {
      parameters.warnIfSet("seasonality", "has no effect: seasonal_periods is set");
    } else if (parameters.has("seasonality")) {
      parameters.require(
          "seasonality", season >= 2 * frequency, "must be at least twice the frequency");
    }
    for (String key : List.of("use_boxcox", "bounds", "initial_level", "initial_trend")) {
      holding(key, parameters).warnIfSet(key, "is not supported and has no effect");
    }
    return new HoltWintersModel(
        threshold,
        frequency,
        season,
        periods.orElse(0),
        form,
        readsEstimated(parameters),
        shortfalls);
  }

  private static Form readForm(Parameters parameters) {
    Term trend = holding("trend", parameters).value("trend", Term::parse).orElse(Term.NONE);
    Parameters seasonal = holding("seasonal", parameters);
    // As in Python, a null here means no season.
    Term unset = seasonal.keys().contains("seasonal") ? Term.NONE : Term.ADD;
    Parameters damping = holding("damped_trend", parameters);
    boolean damped = damping.flag("damped_trend", false);
    damping.require("damped_trend", !damped || trend != Term.NONE, "needs trend: add or mul");
    return new Form(trend, damped, seasonal.value("seasonal", Term::parse).orElse(unset));
  }

  private static boolean readsEstimated(Parameters parameters) {
    String key = "initialization_method";
    Parameters holder = holding(key, parameters);
    String method = holder.text(key, "estimated");
    switch (method) {
      case "estimated", "heuristic" -> {}
      case "known", "legacy-heuristic" ->
          holder.warnIfSet(key, "'%s' is not supported and runs as estimated".formatted(method));
      default ->
          throw holder.error(key, "must be estimated or heuristic, got '%s'".formatted(method));
    }
    return !method.equals("heuristic");
  }

  private static Optional<Long> millis(Parameters parameters, String key) {
    Optional<Long> millis = parameters.value(key, Scalars::duration).map(Duration::toMillis);
    parameters.require(key, millis.orElse(1L) > 0, "must be above 0");
    return millis;
  }
}
