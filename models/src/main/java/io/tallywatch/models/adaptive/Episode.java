package io.tallywatch.models.adaptive;

import java.io.IOException;

/**
 * Follows an anomaly from its onset to its end.
 *
 * <p>One that moved the residual is held: it lasts until the residual is within half the band, even
 * if the signals calm down. One that never comes back is a new level, and is given up after a time
 * that grows with the square of its score.
 */
final class Episode {
  private static final double QUIET_POINTS = 12;
  private static final double WORSE = 4;

  /** Blocks of hold for each unit of the squared score. */
  private static final double HOLD = 0.5;

  /** A move under this share of the band is too near the noise to tell when it ends. */
  private static final double NOISE = 0.75;

  private static final double HOLD_HOURS = 12;
  private static final int ANCHOR_POINTS = 16;

  private final int block;
  private final double longestHold;
  private double calm = Double.POSITIVE_INFINITY;
  private double peak;

  /** The residual before the anomaly. */
  private double anchor;

  /** The move away from the anchor that is held; 0 if there is none. */
  private double move;

  private double held;
  private double holdFor;

  Episode(Pace pace) {
    block = pace.block();
    longestHold = 1 / pace.rate(HOLD_HOURS * Pace.HOUR, 2.0 * block);
  }

  /** Whether an anomaly is on, or ended only a few points ago. */
  boolean isRecent() {
    return calm < QUIET_POINTS;
  }

  boolean isHeld() {
    return move != 0;
  }

  /** For how many points after its first the anomaly has been held. */
  double heldPoints() {
    return isHeld() ? held : 0;
  }

  double anchor() {
    return anchor;
  }

  /** Whether a point with this score starts an anomaly, or makes one several times worse. */
  boolean isOnset(double score) {
    return score > 1 && (!isRecent() || score > WORSE * peak);
  }

  /** Ends a hold whose residual is back near normal, and tells whether it did. */
  boolean release(double residual) {
    if (!isHeld() || away(residual) / move > 0.5) {
      return false;
    }
    move = 0;
    return true;
  }

  /** Takes the next point; {@code band} is the band's width on its side. */
  void follow(double score, double residual, double band) {
    double away = away(residual);
    if (isHeld()) {
      held++;
    } else if (score > 1 && Math.abs(away) > band * NOISE) {
      move = Math.copySign(Math.min(Math.abs(away), band), away);
      held = 0;
      holdFor = 0.9 * block;
    }
    if (isHeld()) {
      holdFor = Math.max(holdFor, Math.min(longestHold, HOLD * block * score * score));
    } else {
      anchor += Math.max(-band, Math.min(band, residual - anchor)) / ANCHOR_POINTS;
    }
    peak = Math.max(isRecent() ? peak : 0, score);
    calm = score > 1 || isHeld() ? 0 : calm + 1;
  }

  /** How far the residual is beyond both zero and the anchor, either of which is normal. */
  private double away(double residual) {
    return residual - Math.max(Math.min(0, anchor), Math.min(Math.max(0, anchor), residual));
  }

  /** Ends a hold that has run its time, and tells whether it did. */
  boolean giveUp() {
    if (!isHeld() || held < holdFor) {
      return false;
    }
    move = 0;
    return true;
  }

  void exchange(State state) throws IOException {
    calm = state.of(calm);
    peak = state.of(peak);
    anchor = state.of(anchor);
    move = state.of(move);
    held = state.of(held);
    holdFor = state.of(holdFor);
  }
}
