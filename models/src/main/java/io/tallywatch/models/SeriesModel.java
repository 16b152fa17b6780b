package io.tallywatch.models;

/** A model that judges each series on its own. */
@FunctionalInterface
public non-sealed interface SeriesModel extends Model {
  /** A detector that has seen nothing. */
  Detector newDetector(Context context);
}
