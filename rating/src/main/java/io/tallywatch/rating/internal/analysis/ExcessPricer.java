package io.tallywatch.rating.internal.analysis;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Entry;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts an episode's usage, and the usage that was expected instead, through the real tariffs. */
final class ExcessPricer {
  private static final int CULPRITS = 5;

  /** An earlier slot's points stand for this much of what is expected in a later one. */
  private record Use(@Nullable Tariff tariff, BigDecimal weight) {}

  private final History history;
  private final Grid grid;
  private final String type;
  private final Episodes.Episode episode;
  private final Episodes episodes;
  private final History.Track track;
  private final Map<Integer, List<Use>> uses = new HashMap<>();
  private final Map<Resource, BigDecimal> excesses = new HashMap<>();
  private BigDecimal actual = ZERO;
  private BigDecimal expected = ZERO;
  private BigDecimal estimated = ZERO;
  private String currency;

  private ExcessPricer(History history, String type, Episodes.Episode episode) {
    this.history = history;
    this.type = type;
    this.episode = episode;
    grid = history.grid;
    episodes = requireNonNull(history.episodes.get(type));
    track = requireNonNull(history.tracks.get(type));
    currency = history.books.currency();
  }

  /** The scope's anomalies that reach into the range. */
  static List<CostAnomaly> anomalies(History history, Period range) {
    List<CostAnomaly> all = new ArrayList<>();
    history.episodes.forEach(
        (type, episodes) ->
            episodes.found.stream()
                .filter(
                    one ->
                        one.ongoing() || history.grid.begin(one.last() + 1).isAfter(range.begin()))
                .map(one -> new ExcessPricer(history, type, one).price())
                .filter(anomaly -> anomaly.excess().signum() > 0)
                .forEach(all::add));
    return all;
  }

  private CostAnomaly price() {
    int last =
        episode.ongoing() ? grid.slotOf(history.knownUntil().minusMillis(1)) : episode.last();
    last = Math.min(last, grid.size() - 1);
    int earliest = episode.first();
    BitSet judged = new BitSet();
    for (int slot = episode.first(); slot <= last; slot++) {
      int[] references = episodes.references[slot];
      judged.set(slot, references.length > 0);
      Tariff tariff = history.tariffOf(slot);
      for (int earlier : references) {
        double weight = track.shares()[slot] / track.shares()[earlier] / references.length;
        uses.computeIfAbsent(earlier, unused -> new ArrayList<>())
            .add(new Use(tariff, BigDecimal.valueOf(weight)));
        earliest = Math.min(earliest, earlier);
      }
    }
    Period read =
        new Period(
            grid.begin(earliest),
            Collections.min(List.of(grid.begin(last + 1), grid.span().end())));
    history.books.scan(
        Books.select(history.timeline.scope, read).withTypes(Set.of(type)),
        entry -> add(entry, judged));
    BigDecimal rated = actual;
    history.estimated().stream()
        .filter(entry -> entry.type().equals(type))
        .forEach(entry -> add(entry, judged));
    estimated = actual.subtract(rated);
    BigDecimal usual = Estimates.round(expected);
    return new CostAnomaly(
        history.timeline.scope,
        type,
        episode.sudden() ? "surge" : "rise",
        grid.begin(episode.first()),
        Collections.min(List.of(grid.begin(last + 1), history.knownUntil())),
        episode.ongoing(),
        actual,
        usual,
        actual.subtract(usual),
        estimated,
        currency,
        culprits(),
        chart(last));
  }

  private void add(Entry entry, BitSet judged) {
    int slot = grid.slotOf(entry.period().begin());
    for (Point point : entry.points()) {
      if (judged.get(slot)) {
        actual = actual.add(point.price());
        excesses.merge(point.resource(), point.price(), BigDecimal::add);
        currency = entry.currency().isEmpty() ? currency : entry.currency();
      }
      for (Use use : uses.getOrDefault(slot, List.of())) {
        // Nobody knows the rules of imported and posted points, so their prices stand.
        Point again =
            use.tariff == null || entry.origin() == Entry.Origin.POSTED
                ? point
                : Books.price(use.tariff, type, point);
        BigDecimal amount = again.price().multiply(use.weight);
        expected = expected.add(amount);
        excesses.merge(point.resource(), amount.negate(), BigDecimal::add);
      }
    }
  }

  /** Those with under a tenth of the largest excess are everyday noise. */
  private List<CostAnomaly.Culprit> culprits() {
    BigDecimal least = excesses.values().stream().reduce(ZERO, BigDecimal::max).movePointLeft(1);
    return excesses.entrySet().stream()
        .filter(one -> one.getValue().compareTo(least) > 0)
        .sorted(
            Map.Entry.<Resource, BigDecimal>comparingByValue()
                .reversed()
                .thenComparing(one -> one.getKey().toString()))
        .limit(CULPRITS)
        .map(
            one ->
                new CostAnomaly.Culprit(
                    ResourceCosts.labels(one.getKey()), Estimates.round(one.getValue())))
        .toList();
  }

  private List<CostAnomaly.Slot> chart(int last) {
    int lead = Math.max(2 * grid.slotsADay(), last - episode.first());
    return IntStream.rangeClosed(
            Math.max(0, episode.first() - lead), Math.min(grid.size() - 1, last + lead / 4))
        .filter(slot -> !Double.isNaN(episodes.expected[slot]))
        .mapToObj(
            slot ->
                new CostAnomaly.Slot(
                    grid.begin(slot), track.rates()[slot], episodes.expected[slot]))
        .toList();
  }
}
