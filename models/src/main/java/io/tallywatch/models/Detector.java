package io.tallywatch.models;

/**
 * What a model knows of one series. One thread at a time calls it.
 *
 * <p>A fit is any number of {@link #learn} calls and one {@link #fit}; then come {@link #score}
 * calls. An online detector may get no fit at all. Values are always finite. Times never go back,
 * except that an offline detector may be asked about its own fit window, but they may repeat or
 * jump. Points come one by one, so no batching can change a result.
 */
public interface Detector extends Stateful {
  /** Takes one point of the fit window. */
  void learn(long time, double value);

  /** Ends a fit window of one point or more. An offline detector does its work here. */
  default void fit() {}

  /**
   * Fills {@code estimate} from what came before this point. An online detector then learns the
   * point; doing that first would let a spike widen its own band.
   */
  void score(long time, double value, Estimate estimate);
}
