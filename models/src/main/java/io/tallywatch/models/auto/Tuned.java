package io.tallywatch.models.auto;

import io.tallywatch.models.Context;
import io.tallywatch.models.Model;
import io.tallywatch.models.ParameterException;
import io.tallywatch.models.Stateful;
import io.tallywatch.models.internal.Choosing;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Holds a fit window until it ends, and from then on the detector that was chosen for it. */
abstract class Tuned<D extends Stateful> implements Stateful, Choosing {
  private final Tuner tuner;
  private final List<Context> contexts;
  private final Function<Model, D> factory;
  private Choice choice = Choice.NONE;
  Window window = new Window();
  D detector;

  Tuned(Tuner tuner, List<Context> contexts, Function<Model, D> factory) {
    this.tuner = tuner;
    this.contexts = contexts;
    this.factory = factory;
    detector = factory.apply(tuner.candidates().untuned());
  }

  /** Fits the new detector on the whole window. */
  abstract void teach();

  public void fit() {
    adopt(tuner.choose(window, contexts));
    teach();
    window = new Window();
  }

  @Override
  public Map<String, Object> chosen() {
    return choice.values();
  }

  private void adopt(Choice chosen) {
    choice = chosen;
    detector = factory.apply(tuner.candidates().build(chosen));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    choice.save(out);
    detector.save(out);
  }

  @Override
  public void restore(DataInput in, int version) throws IOException {
    try {
      adopt(Choice.restore(in));
    } catch (ParameterException e) {
      throw new IOException("auto's saved choice no longer works: " + e.getMessage(), e);
    }
    detector.restore(in, version);
  }
}
