package io.tallywatch.rating.internal.analysis;

import static java.util.Objects.requireNonNull;

import io.tallywatch.rating.Period;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.internal.pricing.Tariff;
import io.tallywatch.rating.ledger.Entry;
import io.tallywatch.rating.ledger.Total;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One scope's usage slot by slot, valued at the prices of the grid's end, so that a change of price
 * moves nothing. These doubles only find things: each amount that is reported is priced exactly.
 */
final class History {
  /**
   * One type's usage.
   *
   * @param rates what a whole slot would cost; NaN where nothing is known
   * @param shares how much of each slot is known
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Track(double[] rates, double[] shares) {}

  final Books books;
  final Grid grid;
  final Timeline timeline;
  final Unrated unrated;
  final Map<String, Track> tracks = new TreeMap<>();
  final Map<String, Episodes> episodes = new TreeMap<>();

  /** For each stored period and then for the grid's end; null where it is not known. */
  private final List<@Nullable Tariff> tariffs = new ArrayList<>();

  /** The estimate counts only if it begins where the scope's periods end. */
  History(Books books, Grid grid, String scope, Unrated estimate) {
    this.books = books;
    this.grid = grid;
    timeline = new Timeline(books, scope, grid.span());
    boolean joins =
        !estimate.periods().isEmpty()
            && ratedUntil().equals(estimate.periods().get(0).begin())
            && estimate
                .periods()
                .get(estimate.periods().size() - 1)
                .begin()
                .isBefore(grid.span().end());
    unrated = joins ? estimate : Unrated.NONE;
    timeline.periods.forEach(
        one -> tariffs.add(books.tariff(scope, one.basis(), one.period().begin())));
    tariffs.add(books.tariffAhead(scope, ratedUntil()));
    Set<String> types = new TreeSet<>(timeline.totals.keySet());
    estimated().forEach(entry -> types.add(entry.type()));
    double[] whole = new double[grid.size()];
    for (String type : types) {
      Track track = track(type);
      tracks.put(type, track);
      Arrays.setAll(whole, slot -> whole[slot] + track.rates[slot]);
    }
    tracks.forEach((type, track) -> episodes.put(type, new Episodes(grid, track, whole)));
  }

  Instant ratedUntil() {
    int count = timeline.periods.size();
    return count == 0 ? grid.span().begin() : timeline.period(count - 1).end();
  }

  Instant knownUntil() {
    List<Period> periods = unrated.periods();
    return periods.isEmpty() ? ratedUntil() : periods.get(periods.size() - 1).end();
  }

  List<Entry> estimated() {
    return unrated.entries().getOrDefault(timeline.scope, List.of());
  }

  /** What priced a slot, if that is known. */
  @Nullable Tariff tariffOf(int slot) {
    int place =
        Collections.binarySearch(
            timeline.periods.stream().map(one -> one.period().begin()).toList(), grid.begin(slot));
    place = place < 0 ? -place - 1 : place;
    return place < timeline.periods.size()
        ? tariffs.get(place)
        : books.tariffAhead(timeline.scope, grid.begin(slot));
  }

  private Track track(String type) {
    double[] rates = new double[grid.size()];
    double[] shares = new double[grid.size()];
    double[] values = atLastPrices(type);
    for (int place = 0; place < values.length; place++) {
      Period period = timeline.period(place);
      rates[grid.slotOf(period.begin())] += values[place];
      shares[grid.slotOf(period.begin())] += grid.share(period.length());
    }
    for (Period period : unrated.periods()) {
      Duration length = unrated.chargedWhole().contains(type) ? books.period() : period.length();
      shares[grid.slotOf(period.begin())] += grid.share(length);
    }
    for (Entry entry : estimated()) {
      if (entry.type().equals(type)) {
        rates[grid.slotOf(entry.period().begin())] +=
            entry.points().stream().mapToDouble(point -> point.price().doubleValue()).sum();
      }
    }
    Arrays.setAll(rates, slot -> shares[slot] > 0 ? rates[slot] / shares[slot] : Double.NaN);
    return new Track(rates, shares);
  }

  /** Before each change of tariff, one period is priced anew, and the earlier ones follow it. */
  private double[] atLastPrices(String type) {
    int count = timeline.periods.size();
    @Nullable Total[] totals = timeline.totals.getOrDefault(type, new Total[count]);
    Tariff last = requireNonNull(tariffs.get(count));
    Tariff sampled = last;
    double perPrice = 1;
    double perQty = 0;
    double[] values = new double[count];
    for (int place = count - 1; place >= 0; place--) {
      Total total = totals[place];
      Tariff tariff = tariffs.get(place);
      if (total == null || (total.qty().signum() == 0 && total.price().signum() == 0)) {
        continue;
      }
      if (tariff != null && !tariff.equals(sampled)) {
        sampled = tariff;
        List<Point> points = timeline.points(books, type, place);
        double then = cost(tariff, type, points);
        double now = cost(last, type, points);
        perPrice = then == 0 ? 0 : now / then;
        perQty = then != 0 || total.qty().signum() == 0 ? 0 : now / total.qty().doubleValue();
      }
      values[place] = perPrice * total.price().doubleValue() + perQty * total.qty().doubleValue();
    }
    return values;
  }

  static double cost(Tariff tariff, String type, List<Point> points) {
    return points.stream()
        .mapToDouble(point -> Books.price(tariff, type, point).price().doubleValue())
        .sum();
  }
}
