package io.tallywatch.models.auto;

import io.tallywatch.models.Context;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the tuned model's keys for one window. It draws the keys that shape the expectation at
 * random, and for each draw bisects for the narrowest band that flags no more than is allowed.
 */
record Tuner(Candidates candidates, Function<Duration, Space> spaces, Options options) {
  private static final System.Logger LOG = System.getLogger("tallywatch.model");

  /** Losses this close to the best one count as a tie. */
  private static final double TIE = 1.01;

  private record Trial(Choice choice, int complexity, double flagged, double loss) {}

  /** {@link Choice#NONE} if the window is too short for any trial to judge a point. */
  Choice choose(Window window, List<Context> contexts) {
    Validation validation = new Validation(window, contexts, options);
    List<Trial> trials =
        validation.work() == 0
            ? List.of()
            : search(validation, spaces.apply(contexts.get(0).step()));
    if (trials.isEmpty()) {
      LOG.log(
          System.Logger.Level.DEBUG,
          () ->
              "auto keeps the defaults of %s: no trial could judge a window of %d points"
                  .formatted(candidates.name(), window.size()));
      return Choice.NONE;
    }
    Trial best = best(trials);
    LOG.log(
        System.Logger.Level.DEBUG,
        () ->
            "auto chose %s for %s in %d trials on %d points; it flagged %s of those held out"
                .formatted(
                    best.choice.values(),
                    candidates.name(),
                    trials.size(),
                    window.size(),
                    (float) best.flagged));
    return best.choice;
  }

  private List<Trial> search(Validation validation, Space space) {
    int left = (int) Math.max(1, Math.min(options.trials(), options.work() / validation.work()));
    List<Trial> trials = new ArrayList<>();
    for (List<Integer> picks : space.draw(left, new Random(options.seed()))) {
      int complexity = picks.stream().mapToInt(Integer::intValue).sum();
      int low = 0;
      int high = space.widths().size();
      while (low < high && left > 0) {
        left--;
        int middle = (low + high) >>> 1;
        Trial trial = attempt(validation, space.choice(picks, middle), complexity);
        if (trial == null) {
          break;
        }
        trials.add(trial);
        if (trial.flagged <= options.share()) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
    }
    return trials;
  }

  private @Nullable Trial attempt(Validation validation, Choice choice, int complexity) {
    try {
      Tally tally = validation.run(candidates.build(choice));
      return tally.isEmpty()
          ? null
          : new Trial(choice, complexity, tally.flaggedShare(), tally.loss(options.share()));
    } catch (IllegalArgumentException e) {
      // A draw may clash with a frozen key, or need a longer window; the others still stand.
      LOG.log(
          System.Logger.Level.DEBUG,
          () -> "auto skips %s: %s".formatted(choice.values(), e.getMessage()));
      return null;
    }
  }

  /** If every trial flags too much, the best is among those that flag least. */
  private Trial best(List<Trial> trials) {
    double allowed =
        Math.max(options.share(), trials.stream().mapToDouble(Trial::flagged).min().orElseThrow());
    List<Trial> ranked =
        trials.stream()
            .filter(trial -> trial.flagged <= allowed)
            .sorted(Comparator.comparingDouble(Trial::loss))
            .toList();
    Trial best = ranked.get(0);
    double tied = best.loss * TIE;
    for (Trial trial : ranked) {
      if (options.preferSimple() && trial.loss <= tied && trial.complexity < best.complexity) {
        best = trial;
      }
    }
    return best;
  }
}
