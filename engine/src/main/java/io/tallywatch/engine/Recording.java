package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Model;
import java.util.ArrayList;
import java.util.List;

/** A copy of some points and room for their estimates, for work on another thread. Reusable. */
final class Recording implements Emitter.Row {
  final Series points = new Series(Labels.EMPTY);

  private final Model model;
  private final List<Estimate> estimates = new ArrayList<>();

  Recording(Model model) {
    this.model = model;
  }

  void copy(Series piece, int first, int end) {
    points.reset(piece.labels());
    for (int i = first; i < end; i++) {
      points.add(piece.time(i), piece.value(i));
    }
  }

  @Override
  public void put(int index, long time, Estimate estimate) {
    if (index == estimates.size()) {
      estimates.add(new Estimate(model));
    }
    estimates.get(index).setAll(estimate);
  }

  void replay(Emitter.Row row) {
    for (int i = 0; i < points.size(); i++) {
      row.put(i, points.time(i), estimates.get(i));
    }
  }
}
