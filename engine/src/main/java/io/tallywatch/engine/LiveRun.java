package io.tallywatch.engine;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Drives a periodic job. Its watermark moves only once the sink has the points, and fits fall at
 * fixed times of the data, so a late round gives the same scores as a punctual one.
 */
final class LiveRun implements Runnable {
  private static final System.Logger LOG = System.getLogger("tallywatch.scheduler");
  private static final long NEVER = Long.MIN_VALUE;

  /** A sample needs a moment from its timestamp until a query can see it. */
  private static final long LONGEST_SETTLING = 5_000;

  private static final long CATCH_UP_STEPS = 1_440;
  private static final long FIRST_RETRY = 1_000;
  private static final long LONGEST_RETRY = 60_000;

  private final Job job;
  private final Plant plant;
  private final Schedule.Periodic schedule;
  private final Complaints complaints;
  private final long step;
  private final long inferEvery;
  private final long ownDelay;
  private final long phase;
  private long sourceLag;
  private long watermark = NEVER;
  private long nextFit = NEVER;
  private long lastFitTook = Long.MAX_VALUE;

  /** The shorter of the last two fits: a single long one may have waited out an outage. */
  private long fitTakes;

  private int failures;

  /** {@code position}, from 0 to 1, is the job's place among its scheduler's. */
  LiveRun(JobPlan plan, Job job, Plant plant, double position) {
    this.job = job;
    this.plant = plant;
    schedule = (Schedule.Periodic) plan.schedule();
    complaints = new Complaints(LOG.getName(), job.meter(), plant.clock());
    step = plan.step();
    inferEvery = schedule.inferEvery().toMillis();
    ownDelay = Math.max(-plan.offset(), Math.min(step / 2, LONGEST_SETTLING));
    phase = schedule.scatter() ? (long) (position * inferEvery) : 0;
  }

  @Override
  public void run() {
    long first = firstRound(schedule, plant.clock().instant()).toEpochMilli();
    if (schedule.start() != null) {
      LOG.log(Level.INFO, job.meter() + ": starts at " + Instant.ofEpochMilli(first));
    }
    for (long wake = first; plant.sleepUntil(wake); ) {
      long began = plant.clock().millis();
      attempt();
      // Unless the user set the beat, rounds fall just after a step has become final.
      long beat = phase + (schedule.start() != null ? first : sourceLag + ownDelay);
      wake = began + inferEvery - Math.floorMod(began - beat, inferEvery);
      if (failures > 0) {
        long pause = Math.min(FIRST_RETRY << Math.min(failures - 1, 16), LONGEST_RETRY);
        wake = Math.min(wake, plant.clock().millis() + pause);
      }
    }
  }

  static Instant firstRound(Schedule.Periodic schedule, Instant now) {
    if (schedule.start() instanceof Schedule.StartAt at) {
      long late = Duration.between(at.instant(), now).toMillis();
      return late <= 0
          ? at.instant()
          : now.plusMillis(Math.floorMod(-late, schedule.fitEvery().toMillis()));
    }
    if (schedule.start() instanceof Schedule.StartDaily daily) {
      ZonedDateTime today = now.atZone(daily.zone());
      Instant next = today.with(daily.time()).toInstant();
      return next.isBefore(now) ? today.plusDays(1).with(daily.time()).toInstant() : next;
    }
    return now;
  }

  /** One round. Nothing that goes wrong in it ends the job. */
  void attempt() {
    JobMeter meter = job.meter();
    try {
      round();
      if (failures > 0) {
        LOG.log(Level.INFO, "%s: works again after %d failed rounds".formatted(meter, failures));
        complaints.forget();
      }
      failures = 0;
      meter.error = null;
      meter.state = JobStatus.State.WAITING;
    } catch (RuntimeException e) {
      if (plant.stopping()) {
        return;
      }
      failures++;
      String message = Engine.describe(e);
      meter.error = message;
      meter.state = JobStatus.State.FAILING;
      String topic = e instanceof TallywatchException known ? known.kind().name() : "unexpected";
      complaints.report(Level.ERROR, topic, () -> message + " (the job keeps trying)");
      LOG.log(Level.DEBUG, "the failure in full", e);
    }
  }

  private void round() {
    sourceLag = plant.source().lag().toMillis();
    long end = Math.floorDiv(plant.clock().millis() - sourceLag - ownDelay, step) * step;
    if (watermark == NEVER) {
      // The newest step stays out of the first fit, so that there is a score to see at once.
      fit(end - step);
      watermark = end - step;
      job.meter().advance(1);
      LOG.log(
          Level.INFO,
          "%s: fitted on %d points".formatted(job.meter(), job.meter().pointsRead.get()));
    }
    skipBeyondCatchUp(end);
    NavigableMap<Long, String> rejected = new TreeMap<>();
    try {
      while (watermark < end && !plant.stopping()) {
        if (watermark >= nextFit) {
          refit(end);
        }
        score(Math.min(Math.min(end, nextFit), watermark + CATCH_UP_STEPS * step), end, rejected);
      }
    } finally {
      reportGap(rejected);
    }
    job.reportEmptyQueries();
  }

  /**
   * A query can fail on the data of a few steps, as a join does while a series has a twin. Those
   * steps never heal, so they are passed over, but only while the newest step shows that the query
   * and the server are sound.
   */
  private void score(long to, long end, Map<Long, String> rejected) {
    TimeRange range = new TimeRange(watermark + 1, to);
    try {
      job.score(range, share -> {});
    } catch (TallywatchException e) {
      // A range that can be read was rejected by the sink, or only for a moment.
      if (!isRejection(e) || !canRead(new TimeRange(end, end)) || canRead(range)) {
        throw e;
      }
      if (to - watermark > step) {
        score(watermark + inSteps((to - watermark) / 2), end, rejected);
        score(to, end, rejected);
      } else {
        rejected.put(to, e.getMessage());
      }
    }
    watermark = to;
  }

  private boolean canRead(TimeRange range) {
    try {
      job.probe(range);
      return true;
    } catch (TallywatchException e) {
      if (!isRejection(e)) {
        throw e;
      }
      return false;
    }
  }

  private void reportGap(NavigableMap<Long, String> rejected) {
    if (!rejected.isEmpty()) {
      LOG.log(
          Level.WARNING,
          "%s: %d of the steps in %s stay unscored: %s"
              .formatted(
                  job.meter(),
                  rejected.size(),
                  new TimeRange(rejected.firstKey(), rejected.lastKey()),
                  rejected.firstEntry().getValue()));
    }
  }

  private void skipBeyondCatchUp(long end) {
    Duration limit = schedule.maxCatchUp();
    if (limit == null) {
      return;
    }
    // The extra step keeps a round that is only slightly late from leaving a gap.
    long oldest = end - inSteps(Math.max(limit.toMillis(), inferEvery + step));
    if (watermark < oldest) {
      LOG.log(
          Level.WARNING,
          ("%s: %s stays unscored, as query_from_last_seen_timestamp: false or"
                  + " query_last_seen_max_lookback demands")
              .formatted(job.meter(), new TimeRange(watermark + step, oldest)));
      watermark = oldest;
    }
  }

  private void refit(long end) {
    long every = inSteps(schedule.fitEvery().toMillis());
    if (end - watermark > every && fitTakes > every / 2) {
      // Making up every missed fit would take about as long as the delay that it is to end.
      nextFit = end - every;
      complaints.report(
          Level.WARNING,
          "slow fit",
          () ->
              "a fit takes %d ms, so missed ones are left out; raise fit_every or shorten fit_window"
                  .formatted(fitTakes));
      return;
    }
    try {
      fit(watermark);
    } catch (TallywatchException e) {
      if (!isRejection(e)) {
        throw e;
      }
      nextFit = watermark + every;
      complaints.report(
          Level.ERROR,
          "refit",
          () -> "the refit failed, so the old models stay: " + e.getMessage());
    }
  }

  private void fit(long upTo) {
    long began = plant.clock().millis();
    TimeRange window = new TimeRange(upTo - schedule.fitWindow().toMillis() + 1, upTo);
    job.fit(window, upTo + 1, job.meter()::advance);
    long took = plant.clock().millis() - began;
    fitTakes = Math.min(took, lastFitTook);
    lastFitTook = took;
    nextFit = job.refits() ? upTo + inSteps(schedule.fitEvery().toMillis()) : Long.MAX_VALUE;
  }

  /** Whether the failure may lie in what was asked for, so that other ranges could still work. */
  private static boolean isRejection(TallywatchException failure) {
    return failure.kind() == ErrorKind.BAD_QUERY || failure.kind() == ErrorKind.LIMIT_EXCEEDED;
  }

  /** Rounds up to whole steps. */
  private long inSteps(long millis) {
    return (millis + step - 1) / step * step;
  }
}
