package io.tallywatch.engine;

import io.tallywatch.core.Labels;

/**
 * A point that a periodic job scored above 1.
 *
 * @param query the query's alias; for a joint model, that of its first
 * @param series the labels that the series was read with
 */
public record Flagged(Watch watch, String query, Labels series, Score score) {}
