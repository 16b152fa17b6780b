package io.tallywatch.models.auto;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The search space of each built-in model. The manual lists them too. */
final class BuiltInSpaces {
  /** Six trials of bisection settle this many widths. */
  private static final int WIDTHS = 63;

  private static final int MAX_PERIOD = 100_000;
  private static final Space EMPTY = new Space(Space.FIXED_WIDTH, List.of());

  private BuiltInSpaces() {}

  static boolean covers(String name) {
    return !of(name, Duration.ofMinutes(1)).equals(EMPTY);
  }

  static Space of(String name, Duration step) {
    return switch (name) {
      case "zscore_online" -> new Space(ladder("z_threshold", 0.5, 50), List.of(decays()));
      case "mad_online" -> new Space(ladder("threshold", 1, 100), List.of(decays()));
      case "rolling_quantile" ->
          new Space(
              fences(),
              List.of(
                  axis("quantile", 0.75, 0.9, 0.99),
                  axis("window_steps", 30, 60, 120, 288, 720, 1440)));
      case "quantile_online" ->
          new Space(
              fences(),
              List.of(
                  axis("quantiles", List.of(0.25, 0.5, 0.75), List.of(0.05, 0.5, 0.95)),
                  List.of(Choice.NONE, season("1d", "1h"), season("1d", "15m"), season("7d", "1h")),
                  axis("decay", 1, 0.999, 0.99)));
      case "std" ->
          new Space(
              ladder("z_threshold", 0.5, 50),
              List.of(periods(step), axis("decay", 1, 0.9999, 0.999)));
      case "temporal_envelope", "temporal_envelope_multivariate" ->
          new Space(
              fences(),
              List.of(
                  axis("alpha", 0.005, 0.0025, 0.01, 0.02),
                  axis("loss_reactivity", 5, 3, 1),
                  axis(
                      "seasonalities",
                      List.of(),
                      List.of("hod_smooth"),
                      List.of("hod_smooth", "dow_smooth"),
                      List.of("hod_spiky", "dow_plateau"))));
      case "prophet" ->
          new Space(
              rungs("args.interval_width", share -> 1 - rounded(0.5 * StrictMath.pow(1e-9, share))),
              List.of(
                  axis("args.changepoint_prior_scale", 0.05, 0.005, 0.5),
                  axis("args.seasonality_prior_scale", 10, 0.1),
                  axis("args.seasonality_mode", "additive", "multiplicative")));
      case "holtwinters" ->
          new Space(
              ladder("z_threshold", 0.5, 50),
              List.of(
                  List.of(
                      Choice.NONE, Choice.of("seasonality", "1d"), Choice.of("seasonality", "7d")),
                  List.of(
                      Choice.NONE,
                      Choice.of("args.trend", "add").and(Choice.of("args.damped_trend", true)))));
      case "isolation_forest", "isolation_forest_multivariate" ->
          new Space(
              ladder("contamination", 0.5, 1e-5),
              List.of(axis("seasonal_features", List.of(), List.of("hod"), List.of("hod", "dow"))));
      case "peer_outlier" ->
          new Space(
              ladder("tolerance", 0.5, 50),
              List.of(axis("epsilon_quantile", 0.75, 0.5, 0.9), axis("decay", 1, 0.999, 0.99)));
      case "adaptive" -> new Space(ladder("sensitivity", 4, 0.1), List.of());
      default -> EMPTY;
    };
  }

  private static List<Choice> decays() {
    return axis("decay", 1, 0.9999, 0.999, 0.997, 0.99, 0.97, 0.9);
  }

  private static List<Choice> fences() {
    return rungs("iqr_threshold", share -> rounded(StrictMath.pow(51, share) - 1));
  }

  private static Choice season(String cycle, String bucket) {
    return Choice.of("seasonal_interval", cycle).and(Choice.of("min_subseason", bucket));
  }

  private static List<Choice> periods(Duration step) {
    return Stream.of(Duration.ofHours(1), Duration.ofDays(1), Duration.ofDays(7))
        .map(season -> season.toMillis() / Math.max(1, step.toMillis()))
        .map(points -> Choice.of("period", Math.max(1, Math.min(points, MAX_PERIOD))))
        .distinct()
        .toList();
  }

  private static List<Choice> axis(String key, Object... values) {
    return Arrays.stream(values).map(value -> Choice.of(key, value)).toList();
  }

  private static List<Choice> ladder(String key, double from, double to) {
    return rungs(key, share -> rounded(from * StrictMath.pow(to / from, share)));
  }

  private static List<Choice> rungs(String key, DoubleUnaryOperator valueAtShare) {
    return IntStream.range(0, WIDTHS)
        .mapToObj(i -> Choice.of(key, valueAtShare.applyAsDouble(i / (WIDTHS - 1.0))))
        .toList();
  }

  /** Short enough to copy from the log into a config. */
  private static double rounded(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).doubleValue();
  }
}
