package io.tallywatch.app.detect;

import io.tallywatch.engine.Score;
import io.tallywatch.engine.ScoredSeries;
import io.tallywatch.models.Reason;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of consecutive anomalous points.
 *
 * @param start the first point's time, in Unix milliseconds
 * @param end one step after the last point's
 * @param peak the point with the highest score
 * @param reason the peak's, unless the anomaly proved to be more than a spike or a drop
 */
public record Anomaly(long start, long end, Score peak, Reason reason) {
  public static List<Anomaly> in(ScoredSeries series) {
    long step = series.step().toMillis();
    List<Anomaly> found = new ArrayList<>();
    Anomaly open = null;
    for (int row = 0; row < series.size(); row++) {
      Score score = series.get(row);
      if (!score.isAnomalous()) {
        open = null;
        continue;
      }
      // Half a step allows for jitter; more than that is a missing point.
      if (open != null && score.time() - open.end <= step / 2) {
        Score peak = score.score() > open.peak.score() ? score : open.peak;
        Reason reason =
            isLasting(score.reason())
                ? score.reason()
                : isLasting(open.reason) ? open.reason : peak.reason();
        open = new Anomaly(open.start, score.time() + step, peak, reason);
        found.set(found.size() - 1, open);
      } else {
        open = new Anomaly(score.time(), score.time() + step, score, score.reason());
        found.add(open);
      }
    }
    return found;
  }

  private static boolean isLasting(Reason reason) {
    return reason == Reason.NEW_LEVEL || reason == Reason.WRONG_FOR_HOUR;
  }
}
