package io.tallywatch.models;

/** Why a point scored as it did. */
public enum Reason {
  /** The score is 1 or less. */
  NORMAL("normal"),
  /** The value is NaN or infinite. */
  NO_VALUE("no value"),
  /** The detector has seen too little to judge. */
  WARMING_UP("warming up"),
  OUTSIDE_DATA_RANGE("outside data_range"),
  ABOVE_EXPECTED("above expected"),
  BELOW_EXPECTED("below expected"),
  /** A sudden or brief move up. */
  SPIKE("spike"),
  /** A sudden or brief move down. */
  DROP("drop"),
  /** A move that lasts. */
  NEW_LEVEL("new level"),
  /** A value that the series does take, but not at this time of the day or week. */
  WRONG_FOR_HOUR("wrong for this hour"),
  /** Anomalous, by a model that has no expected value to compare with. */
  UNUSUAL("unusual");

  private final String words;

  Reason(String words) {
    this.words = words;
  }

  /** The reason as a person would say it. */
  public String words() {
    return words;
  }
}
