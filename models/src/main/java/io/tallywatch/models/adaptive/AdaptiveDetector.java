package io.tallywatch.models.adaptive;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Reason;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import io.tallywatch.models.internal.online.Bands;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parts together: {@link Baseline} expects, {@link Signals} weigh the difference, {@link
 * Habits} excuse it, and {@link Episode} holds the verdict while it lasts.
 *
 * <p>The parts see values less an origin and over a unit, which lets them store floats.
 */
final class AdaptiveDetector implements Detector {
  /** How far beyond what is normal a point must go, at a sensitivity of 1. */
  private static final double MARGIN = 1.38;

  /** Few blocks show little of a tail: with this many, the margin is still doubled. */
  private static final double CAUTION_BLOCKS = 4;

  /** The residual needs this much more to fire with no second signal; that is the band's edge. */
  private static final double ALONE = 1.1;

  private static final int WARMUP_BLOCKS = 3;
  private static final double LARGEST = 1e30;
  private static final double JUST_OVER = 1.01;
  private static final double JUST_UNDER = 0.99;

  /** Keeps a flat series' first move from costing the other scores their digits in the database. */
  private static final double HIGHEST_SCORE = 1e4;

  private final AdaptiveModel model;
  private final Policy policy;
  private final ZoneOffsets zone;
  private final Pace pace;
  private final Baseline baseline;
  private final NextPoint nextPoint;
  private final Signals signals;
  private final Habits habits;
  private final Episode episode;
  private double origin = Double.NaN;
  private double unit = 1;
  private long lastTime;
  private long blocks;
  private long inBlock;

  AdaptiveDetector(AdaptiveModel model, Context context) {
    this.model = model;
    policy = context.policy();
    zone = new ZoneOffsets(context.zone());
    pace = new Pace(context.step().toMillis());
    baseline = new Baseline(pace);
    nextPoint = new NextPoint(pace);
    signals = new Signals(pace);
    habits = new Habits(pace);
    episode = new Episode(pace);
  }

  @Override
  public void learn(long time, double value) {
    step(time, value, null);
  }

  @Override
  public void score(long time, double value, Estimate estimate) {
    step(time, value, estimate);
  }

  private void step(long time, double given, @Nullable Estimate estimate) {
    boolean first = Double.isNaN(origin);
    if (first) {
      unit = Math.scalb(1.0, Math.max(0, Math.getExponent(given)));
      origin = given / unit;
    }
    double value = Math.max(-LARGEST, Math.min(LARGEST, given / unit - origin));
    long civil = civil(time);
    double resolution = resolution();
    double expected = baseline.next(civil, nextPoint.recent(), resolution);
    habits.moveTo(civil);
    double below = halfWidth(-1, resolution);
    double above = halfWidth(1, resolution);
    if (estimate != null && !first) {
      describe(time, expected, below, above, estimate);
    }

    expected = revertIfBack(civil, value, expected, Math.max(below, above));
    double residual = value - expected;
    double surprise = surprise(time, value, expected, resolution);
    if (episode.release(residual)) {
      nextPoint.restart(value, residual);
      signals.settle(value, episode.anchor());
    }
    double width = residual < 0 ? below : above;
    double score = signals.weigh(value, residual, surprise, resolution) / threshold();
    double habit = habit(residual);
    score = habit > 0 ? Math.min(score, Math.abs(residual) / habit) : score;
    score = Math.min(HIGHEST_SCORE, Math.max(score, Math.abs(residual) / width));

    // The episode follows the score that the user will see, or a muted point could use up an onset.
    double scale = residual < 0 ? policy.scale().below() : policy.scale().above();
    score = blocks < WARMUP_BLOCKS || policy.ignores(given, output(expected)) ? 0 : score / scale;
    boolean onset = episode.isOnset(score);
    episode.follow(score, residual, width * scale);
    if (estimate != null) {
      double shown = shape(score, onset);
      estimate.setScore(shown * scale);
      estimate.setReason(shown > 1 ? reason(residual, surprise) : Reason.NORMAL);
      if (blocks < WARMUP_BLOCKS) {
        estimate.setWarmingUp((WARMUP_BLOCKS - blocks) * pace.block() - inBlock);
      }
    }
    absorb(value, residual, resolution);
  }

  /** Differences below this are the rounding of the input, or of the floats in the state. */
  private double resolution() {
    return 1e-9 * Math.abs(origin) + 1e-6 * Math.abs(nextPoint.recent()) + 1 / LARGEST;
  }

  private double threshold() {
    return MARGIN * (1 + CAUTION_BLOCKS / Math.max(1, blocks)) / model.sensitivity();
  }

  private void describe(long time, double expected, double below, double above, Estimate estimate) {
    estimate.setBand(output(expected), output(expected - below), output(expected + above));
    List<Long> horizons = model.horizons().millis();
    for (int i = 0; i < horizons.size(); i++) {
      double then = baseline.at(civil(time + horizons.get(i)), resolution());
      estimate.setForecast(i, output(then), output(then - below), output(then + above));
    }
  }

  /** Drops a level on trial if the value is back at the former one; returns what to expect. */
  private double revertIfBack(long civil, double value, double expected, double band) {
    double former = baseline.former(civil, resolution());
    if (!(Math.abs(value - former) < band) || Math.abs(value - expected) <= band) {
      return expected;
    }
    baseline.revert();
    nextPoint.restart(value, value - former);
    signals.settle(value, episode.anchor());
    return former;
  }

  private double surprise(long time, double value, double expected, double resolution) {
    if (time - lastTime > Math.max(3 * pace.step(), Pace.HOUR / 2)) {
      nextPoint.restart(value, value - expected);
    }
    lastTime = time;
    double surprise = nextPoint.surprise(value, expected, resolution);
    if (!episode.isRecent()) {
      return surprise;
    }
    // The way back to normal is a jump too, but no news: only the part beyond normal counts.
    double residual = value - expected;
    return Math.max(Math.min(0, residual), Math.min(Math.max(0, residual), surprise));
  }

  private double shape(double score, boolean onset) {
    if (model.signal() == AdaptiveModel.Signal.ONSET) {
      return onset ? score : Math.min(score, JUST_UNDER);
    }
    return episode.isHeld() ? Math.max(score, JUST_OVER) : score;
  }

  /** While an anomaly is held, levels and yardsticks stay as they were before it. */
  private void absorb(double value, double residual, double resolution) {
    habits.learn(residual);
    baseline.learn(value, episode.isHeld(), resolution);
    long onset = civil(lastTime) - (long) (episode.heldPoints() * pace.step());
    if (episode.giveUp()) {
      adoptLevel(onset);
    } else if (!episode.isHeld()) {
      signals.recentre(value);
    }
    if (++inBlock >= pace.block() && !episode.isHeld()) {
      if (blocks == pace.blocksInTwoDays() && baseline.isSeasonal()) {
        // The first day's residuals were the season itself, and would keep the band wide for weeks.
        signals.residual().forgetOlderHalf();
      }
      signals.closeBlock(baseline.progress());
      inBlock = 0;
      blocks++;
    }
  }

  /** Outside this distance from the expected value, a point is anomalous whatever else holds. */
  private double halfWidth(double side, double resolution) {
    return Math.max(
        ALONE * threshold() * (signals.residual().reach(side) + resolution), habit(side));
  }

  /** The residual that this hour's habit excuses; 0 in an hour like any other. */
  private double habit(double side) {
    double usual = habits.usual(side);
    return usual > signals.residual().quantile(side, 0.9)
        ? usual * MARGIN / model.sensitivity()
        : 0;
  }

  private Reason reason(double residual, double surprise) {
    boolean sudden = Math.abs(surprise) > signals.surprise().reach(surprise);
    boolean lasting = episode.heldPoints() >= Math.max(3, pace.block() / 4.0) || signals.isSlow();
    if (baseline.isSeasonal() && signals.isFamiliar() && (lasting || !sudden)) {
      return Reason.WRONG_FOR_HOUR;
    }
    if (lasting && !sudden) {
      return Reason.NEW_LEVEL;
    }
    return (sudden ? surprise : residual) < 0 ? Reason.DROP : Reason.SPIKE;
  }

  private void adoptLevel(long onset) {
    double shift = nextPoint.recentResidual() - episode.anchor();
    baseline.adopt(shift, onset);
    nextPoint.rebase(shift);
    signals.settle(nextPoint.recent(), episode.anchor());
  }

  private long civil(long time) {
    return time + zone.at(time);
  }

  private double output(double value) {
    return Bands.finite((origin + value) * unit);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    exchange(State.saving(out));
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    exchange(State.restoring(in));
  }

  private void exchange(State state) throws IOException {
    origin = state.of(origin);
    unit = state.of(unit);
    lastTime = state.of(lastTime);
    blocks = state.of(blocks);
    inBlock = state.of(inBlock);
    baseline.exchange(state);
    nextPoint.exchange(state);
    signals.exchange(state);
    habits.exchange(state);
    episode.exchange(state);
  }
}
