package io.tallywatch.models.internal;

/**
 * Follows the median of a {@link Digest} and the median distance from it. One more point moves them
 * little, so each search starts where the last one ended. That changes no answer, and so there is
 * nothing to save.
 */
public final class MedianTracker {
  private final Digest digest;
  private int lastMedian;
  private int lastLeft;
  private int lastRight;
  private double lastRadius;

  public MedianTracker(Digest digest) {
    this.digest = digest;
  }

  /** The same as {@code digest.quantile(0.5)}, and faster when asked after every point. */
  public double median() {
    double half = digest.total() / 2;
    lastMedian = seek(digest.ranks, 2 * digest.size, lastMedian, 0, half);
    return digest.valueAt(half, lastMedian);
  }

  /** The median distance of the points from {@code center}. Needs a point. */
  public double medianDistance(double center) {
    // An interval around the center is resized, knot by knot, until it holds half the weight.
    // Left and right are the nearest knots outside it.
    double half = digest.total() / 2;
    int split = seek(digest.knots, digest.size, lastMedian / 2, center, Double.MIN_VALUE);
    int left =
        Math.min(split, seek(digest.knots, digest.size, lastLeft, center, Math.nextUp(-lastRadius)))
            - 1;
    int right = Math.max(split, seek(digest.knots, digest.size, lastRight, center, lastRadius));
    double inner;
    while (true) {
      double leftIn = left + 1 < split ? distance(left + 1, center) : 0;
      double rightIn = right > split ? distance(right - 1, center) : 0;
      inner = leftIn > rightIn ? leftIn : rightIn;
      if (right - left == 1 || weightBetween(left, right) < half) {
        break;
      } else if (right > split && rightIn >= leftIn) {
        right--;
      } else {
        left++;
      }
    }
    double reachedHalf = Double.NaN;
    while (left >= 0 || right < digest.size) {
      double toLeft = distance(left, center);
      double toRight = distance(right, center);
      double outer = toLeft <= toRight ? toLeft : toRight;
      double most = weightBetween(left, right) < half ? 0 : weightIn(left, right, center, outer);
      if (most >= half) {
        double least = weightIn(left, right, center, inner);
        if (least < half) {
          inner = Linear.between(inner, outer, (half - least) / (most - least));
        }
        if (most > half) {
          break;
        }
        if (Double.isNaN(reachedHalf)) {
          reachedHalf = inner;
        }
      }
      inner = outer;
      if (toLeft <= toRight) {
        left--;
      } else {
        right++;
      }
    }
    lastLeft = left + 1;
    lastRight = right;
    lastRadius = inner;
    return Double.isNaN(reachedHalf) ? inner : Linear.between(reachedHalf, inner, 0.5);
  }

  private double weightBetween(int left, int right) {
    return (right == digest.size ? digest.total() : digest.ranks[2 * right])
        - (left < 0 ? 0 : digest.ranks[2 * left + 1]);
  }

  /** The weight in an interval that ends in the bins just inside two knots. */
  private double weightIn(int left, int right, double center, double radius) {
    return digest.rankBefore(right, center + radius) - digest.rankBefore(left + 1, center - radius);
  }

  /** Infinite past either end, and only there. */
  private double distance(int knot, double from) {
    if (knot < 0 || knot >= digest.size) {
      return Double.POSITIVE_INFINITY;
    }
    double distance = Math.abs(digest.knots[knot] - from);
    return distance > Double.MAX_VALUE ? Double.MAX_VALUE : distance;
  }

  /**
   * Walks from {@code guess} to the first value that is at least {@code offset} above {@code
   * origin}. The two are not added, since their sum may round to the other side of a knot.
   */
  private static int seek(double[] sorted, int length, int guess, double origin, double offset) {
    int at = Math.min(guess, length);
    while (at > 0 && sorted[at - 1] - origin >= offset) {
      at--;
    }
    while (at < length && sorted[at] - origin < offset) {
      at++;
    }
    return at;
  }
}
