package io.tallywatch.engine;

import io.tallywatch.core.Series;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.SeriesModel;
import java.util.List;

/**
 * The detectors of one watch on one query or, for a joint model, on all its queries. Each keeps the
 * last time that it took in, so that a pass can fail anywhere and simply be made again.
 */
interface Unit {
  /** Takes a watch that has one input, unless its model is joint. */
  static Unit of(Watch watch, Outputs outputs, Workbench bench) {
    if (watch.model() instanceof SeriesModel model) {
      return new SeriesUnit(watch, model, outputs, bench);
    }
    return new GroupUnit(watch, (GroupModel) watch.model(), outputs, bench);
  }

  Lifecycle lifecycle();

  List<Input> inputs();

  /** Starts new detectors on a window. They replace the present ones if the pass finishes. */
  Pass fit(TimeRange window);

  Pass score(TimeRange range);

  /** One read of one range, as this unit takes it. */
  interface Pass extends AutoCloseable {
    /** Takes a piece of a series of {@code input}, and ignores what lies outside the range. */
    void accept(Input input, Series piece);

    /** Says that every input has been read in full. */
    default void finish() {}

    @Override
    default void close() {}
  }
}
