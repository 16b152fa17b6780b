package io.tallywatch.rating.internal.collect;

import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.store.Doubt;
import java.util.List;
import java.util.Map;

/**
 * What one meter measured in one period. A scope with no usage is in none of the maps.
 *
 * @param points unpriced, by scope, in the order of the reply
 * @param discarded how many values of each scope were not billed, such as NaN and infinity
 * @param failures the scopes whose usage is unknown; they have no points
 * @param doubts what was amiss with the samples, by scope
 * @param unscoped how many series of the result had no scope label
 */
public record Collected(
    Map<String, List<Point>> points,
    Map<String, Integer> discarded,
    Map<String, TallywatchException> failures,
    Map<String, List<Doubt>> doubts,
    long unscoped) {}
