package io.tallywatch.models.auto;

import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Model;
import io.tallywatch.models.Policy;
import io.tallywatch.models.SeriesModel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs candidates over one window's folds, each of which validates on what follows its training.
 */
final class Validation {
  private record Fold(int start, int split, int end) {}

  private final Window window;
  private final List<Context> contexts;
  private final double[] spreads;
  private final List<Fold> folds = new ArrayList<>();

  Validation(Window window, List<Context> contexts, Options options) {
    this.window = window;
    this.contexts = contexts.stream().map(Validation::unscaled).toList();
    spreads = window.spreads();
    boolean leaky = options.scheme() == Options.Scheme.LEAKY;
    int length = (int) (window.size() / (options.splits() + (leaky ? 1 : options.ratio())));
    int training = window.size() - options.splits() * length;
    for (int i = 0; i < options.splits() && length > 0 && training > 0; i++) {
      int split = training + i * length;
      folds.add(new Fold(leaky ? 0 : i * length, split, split + length));
    }
  }

  /** A search that saw {@code scale} would undo it with a narrower or wider band. */
  private static Context unscaled(Context context) {
    return new Context(
        context.step(), context.zone(), context.policy().withScale(Policy.Sides.both(1)));
  }

  /** How many values one trial feeds to detectors; 0 if the window is too short to split. */
  long work() {
    return folds.stream().mapToLong(fold -> window.valuesBetween(fold.start, fold.end)).sum();
  }

  Tally run(Model model) {
    Tally tally = new Tally();
    for (Fold fold : folds) {
      if (model instanceof GroupModel group) {
        runGroup(group, fold, tally);
      } else {
        runSeries((SeriesModel) model, fold, tally);
      }
    }
    return tally;
  }

  private void runSeries(SeriesModel model, Fold fold, Tally tally) {
    Detector detector = model.newDetector(contexts.get(0));
    Policy policy = contexts.get(0).policy();
    Estimate estimate = new Estimate(model);
    long warm = (long) fold.start + model.warmupSamples();
    window.teach(detector, fold.start, fold.split);
    for (int i = fold.split; i < fold.end; i++) {
      estimate.clear();
      detector.score(window.time(i), window.value(i), estimate);
      estimate.setWarmingUp(warm - i);
      policy.apply(window.value(i), estimate);
      tally.countScore(estimate);
      tally.countBand(estimate, spreads[0]);
    }
  }

  private void runGroup(GroupModel model, Fold fold, Tally tally) {
    GroupDetector detector = model.newDetector(contexts);
    boolean peers = model.kind() == GroupModel.Kind.PEERS;
    Estimate joint = new Estimate(model);
    Estimate[] channels = {};
    double[] row = {};
    long warm = (long) fold.start + model.warmupSamples();
    window.teach(detector, fold.start, fold.split);
    for (int i = fold.split; i < fold.end; i++) {
      row = window.row(i, row);
      if (channels.length != row.length) {
        channels =
            Stream.generate(() -> new Estimate(model)).limit(row.length).toArray(Estimate[]::new);
      }
      joint.clear();
      for (Estimate channel : channels) {
        channel.clear();
      }
      detector.score(window.time(i), row, channels, joint);
      joint.setWarmingUp(warm - i);
      for (int c = 0; c < row.length; c++) {
        channels[c].setWarmingUp(joint.warmupLeft());
        contexts.get(peers ? 0 : c).policy().apply(row[c], channels[c]);
        tally.countBand(channels[c], peers ? 1 : spreads[c]);
        if (peers) {
          tally.countScore(channels[c]);
        }
      }
      if (!peers) {
        Policy.DEFAULT.apply(0, joint);
        tally.countScore(joint);
      }
    }
  }
}
