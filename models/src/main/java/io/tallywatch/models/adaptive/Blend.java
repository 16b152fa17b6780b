package io.tallywatch.models.adaptive;

/** Weighs rival predictions by their recent errors, so that each has to earn its place. */
final class Blend {
  private Blend() {}

  /** The weight of a prediction with {@code error}, where one with {@code usual} has 1. */
  static double weight(double error, double usual, double resolution) {
    double ratio = Math.min(1e6, (usual + resolution) / (error + resolution));
    return ratio * ratio * ratio * ratio;
  }
}
