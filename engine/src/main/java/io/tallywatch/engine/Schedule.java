package io.tallywatch.engine;

import io.tallywatch.core.TimeRange;
import io.tallywatch.models.ParameterException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When models are fitted and which times are scored.
 *
 * <pre>{@code
 * Schedule.periodic(Duration.ofMinutes(1), Duration.ofDays(1), Duration.ofHours(1));
 * }</pre>
 */
public sealed interface Schedule {
  /** Scores new points for ever, starting now, and catches up on whatever it misses. */
  static Periodic periodic(Duration inferEvery, Duration fitWindow, Duration fitEvery) {
    return new Periodic(inferEvery, fitWindow, fitEvery, null, false, null);
  }

  /** Scores a past range once, with models that start empty. */
  static OneOff replay(TimeRange range) {
    return new OneOff(new TimeRange(range.from(), range.from() - 1), range);
  }

  /**
   * Live scoring.
   *
   * @param inferEvery how often new points are scored
   * @param fitWindow how much history a fit reads
   * @param fitEvery how often models start afresh from a fit
   * @param start when the first fit happens; null means at once
   * @param scatter whether to spread the scheduler's jobs evenly over {@code inferEvery}
   * @param maxCatchUp how far back a late round reads; null means without limit. A round always
   *     reads its own interval
   */
  record Periodic(
      Duration inferEvery,
      Duration fitWindow,
      Duration fitEvery,
      @Nullable Start start,
      boolean scatter,
      @Nullable Duration maxCatchUp)
      implements Schedule {
    public Periodic {
      Durations.requireASecond("infer_every", inferEvery);
      Durations.requireASecond("fit_window", fitWindow);
      Durations.requireASecond("fit_every", fitEvery);
    }
  }

  /** One fit and one scoring run; the ranges may overlap, and {@code fit} may be empty. */
  record OneOff(TimeRange fit, TimeRange infer) implements Schedule {
    public OneOff {
      if (infer.isEmpty()) {
        throw new ParameterException("infer_end", "must not be before infer_start");
      }
    }
  }

  /**
   * History scored as a periodic job would have scored it, in segments of {@code fitEvery} that are
   * cut backwards from the range's end, each fitted on the {@code fitWindow} before it.
   *
   * @param inferenceOnly true scores the whole range; false only the segments whose fit windows lie
   *     inside it
   */
  record Backtest(TimeRange range, Duration fitWindow, Duration fitEvery, boolean inferenceOnly)
      implements Schedule {
    public Backtest {
      if (range.from() >= range.to()) {
        throw new ParameterException("to", "must be after from");
      }
      Durations.requireASecond("fit_window", fitWindow);
      Durations.requireASecond("fit_every", fitEvery);
    }
  }

  /** The time of a periodic job's first fit. */
  sealed interface Start {}

  /** At this instant or, if that has passed, a multiple of {@code fitEvery} after it. */
  record StartAt(Instant instant) implements Start {}

  /** The next time that the zone's clocks show this time. */
  record StartDaily(LocalTime time, ZoneId zone) implements Start {}
}
