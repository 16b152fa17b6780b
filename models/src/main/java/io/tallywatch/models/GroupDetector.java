package io.tallywatch.models;

/**
 * What a model knows of one group of series; called like a {@link Detector}.
 *
 * <p>{@code values} holds each channel's value at one time: NaN where it has none, and finite for
 * at least one. The array is reused. Among peers, its length and order may change between calls.
 */
public interface GroupDetector extends Stateful {
  /** Takes one time of the fit window. */
  void learn(long time, double[] values);

  /** Ends a fit window of one time or more. */
  default void fit() {}

  /**
   * Judges one time from the past and, for peers, from each other; an online detector then learns.
   *
   * @param channels each channel's estimate, to fill if the model has a band. The caller applies
   *     each channel's policy afterwards; {@link Policy#score} tells what that will give
   * @param joint takes the group's {@link Estimate#setScore score}; unused among peers
   */
  void score(long time, double[] values, Estimate[] channels, Estimate joint);
}
