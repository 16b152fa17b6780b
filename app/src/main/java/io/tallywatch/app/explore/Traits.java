package io.tallywatch.app.explore;

import io.tallywatch.core.Series;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What a series is like, as a help in choosing its model. Strengths run from 0 to 1.
 *
 * @param trendPerDay the slope of a straight line through it
 * @param trendStrength the share of the variance that the line explains
 * @param daily the share of the rest that the hour of the day explains; null with under two days
 * @param weekly the further share that the day of the week explains; null with under two weeks
 * @param spikeShare the points more than six robust deviations from what all three explain
 */
public record Traits(
    Map<String, String> labels,
    int points,
    double trendPerDay,
    double trendStrength,
    @Nullable Double daily,
    @Nullable Double weekly,
    long missingPoints,
    int shortGaps,
    int longGaps,
    double spikeShare) {
  private static final double DAY = 86_400_000;
  private static final double SPIKE_MADS = 6 * 1.4826;

  /** A gap of up to {@code shortGap} steps is a short one. Empty if no value is finite. */
  public static Optional<Traits> of(Series series, Duration step, ZoneId zone, int shortGap) {
    int[] finite =
        IntStream.range(0, series.size()).filter(i -> Double.isFinite(series.value(i))).toArray();
    if (finite.length == 0) {
      return Optional.empty();
    }
    long[] times = IntStream.of(finite).mapToLong(series::time).toArray();
    double[] rest = IntStream.of(finite).mapToDouble(series::value).toArray();
    double[] days = LongStream.of(times).mapToDouble(time -> time / DAY).toArray();
    double span = days[days.length - 1] - days[0];
    removeMeans(rest, i -> 0, 1);
    removeMeans(days, i -> 0, 1);
    double whole = squares(rest);
    double slope =
        ratio(
            IntStream.range(0, rest.length).mapToDouble(i -> days[i] * rest[i]).sum(),
            squares(days));
    Arrays.setAll(rest, i -> rest[i] - slope * days[i]);
    double detrended = squares(rest);
    IntFunction<ZonedDateTime> civil = i -> Instant.ofEpochMilli(times[i]).atZone(zone);
    Double daily =
        span < 2 ? null : ratio(removeMeans(rest, i -> civil.apply(i).getHour(), 24), detrended);
    Double weekly =
        span < 14
            ? null
            : ratio(
                removeMeans(rest, i -> civil.apply(i).getDayOfWeek().getValue() - 1, 7), detrended);
    long[] gaps =
        IntStream.range(1, times.length)
            .mapToLong(i -> (times[i] - times[i - 1]) / step.toMillis() - 1)
            .filter(gap -> gap > 0)
            .toArray();
    int shortGaps = (int) LongStream.of(gaps).filter(gap -> gap <= shortGap).count();
    double middle = median(DoubleStream.of(rest));
    double far =
        SPIKE_MADS * median(DoubleStream.of(rest).map(value -> Math.abs(value - middle)))
            + 1e-9 * Math.sqrt(whole);
    return Optional.of(
        new Traits(
            series.labels().toMap(),
            finite.length,
            slope,
            ratio(whole - detrended, whole),
            daily,
            weekly,
            LongStream.of(gaps).sum(),
            shortGaps,
            gaps.length - shortGaps,
            DoubleStream.of(rest).filter(value -> Math.abs(value - middle) > far).count()
                / (double) rest.length));
  }

  /** Subtracts each group's mean, and returns the sum of squares that this takes away. */
  private static double removeMeans(double[] values, IntUnaryOperator groupOf, int groups) {
    int[] group = IntStream.range(0, values.length).map(groupOf).toArray();
    double[] sums = new double[groups];
    int[] counts = new int[groups];
    for (int i = 0; i < values.length; i++) {
      sums[group[i]] += values[i];
      counts[group[i]]++;
    }
    double before = squares(values);
    Arrays.setAll(values, i -> values[i] - sums[group[i]] / counts[group[i]]);
    return before - squares(values);
  }

  private static double squares(double[] values) {
    return DoubleStream.of(values).map(value -> value * value).sum();
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted[sorted.length / 2];
  }

  private static double ratio(double part, double whole) {
    return whole > 0 && Double.isFinite(part / whole) ? part / whole : 0;
  }
}
