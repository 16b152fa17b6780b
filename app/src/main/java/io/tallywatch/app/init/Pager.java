package io.tallywatch.app.init;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.core.Sink;
import io.tallywatch.core.TimeRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out the pages that {@code deploy/alerts/anomalies.yaml} sends for some scores, since a
 * replay may write nothing to a server. A test holds the two to the same answers. It knows no
 * {@code paging} label, and takes any score to be 15% off, as in the config that init writes.
 */
public final class Pager implements Sink {
  /** {@code about} names the service, or says that there are many. */
  public record Page(long time, String about) {}

  private static final long MINUTE = 60_000;
  private static final int HOUR = 60;
  private static final int WEEK = 7 * 24 * HOUR;
  private static final int LOOKBACK = 7;
  private static final double WEAK = 0.25;
  private static final int MANY = 5;
  private static final Pattern SYMPTOM = Pattern.compile("requests|errors|latency");

  /** One query of one service. */
  private record Part(String service, String query) {}

  /** A series' weighted score by minute, where that is recorded. */
  private static final class Track {
    final Part part;
    final NavigableMap<Integer, Double> scores = new TreeMap<>();
    int reportedUntil;

    Track(Part part) {
      this.part = part;
    }

    DoubleSummaryStatistics last(int minutes, int now) {
      return scores.subMap(now - minutes, false, now, true).values().stream()
          .mapToDouble(score -> score)
          .summaryStatistics();
    }

    boolean stays(double above, int minutes, int now) {
      return last(minutes + 1, now).getCount() >= minutes && last(minutes, now).getMin() > above;
    }

    boolean pages(int now) {
      Map.Entry<Integer, Double> latest = requireNonNull(scores.floorEntry(now));
      return latest.getValue() > 1.2
          && latest.getValue() > 0.99 * last(11, now).getAverage()
          && (stays(3, 8, now) || stays(0.8, 11, now));
    }
  }

  private final long origin;
  private final int minutes;
  private final Map<Labels, Track> tracks = new HashMap<>();
  private final Map<Part, int[]> reporting = new HashMap<>();
  private int first = Integer.MAX_VALUE;

  public Pager(TimeRange range) {
    origin = range.from() / MINUTE;
    minutes = (int) (range.to() / MINUTE - origin + 1);
  }

  @Override
  public synchronized void write(Batch batch) {
    for (Batch.Entry entry : batch) {
      Track track =
          tracks.computeIfAbsent(entry.labels(), labels -> new Track(part(labels.toMap())));
      int[] counts = reporting.computeIfAbsent(track.part, part -> new int[minutes]);
      int column = entry.names().indexOf("anomaly_score");
      for (int point = 0; point < entry.size(); point++) {
        double score = entry.value(column, point);
        int minute = (int) (entry.time(point) / MINUTE - origin);
        if (!Double.isFinite(score) || minute < 0) {
          continue;
        }
        first = Math.min(first, minute);
        int until = Math.min(minutes, minute + LOOKBACK);
        for (int at = Math.max(minute, track.reportedUntil); at < until; at++) {
          counts[at]++;
        }
        track.reportedUntil = until;
        while (!track.scores.isEmpty() && track.scores.lastKey() >= minute) {
          track.scores.pollLastEntry();
        }
        for (int at = minute; score > WEAK && at < until; at++) {
          track.scores.put(at, score);
        }
      }
    }
  }

  private static Part part(Map<String, String> labels) {
    return new Part(
        Stream.of("job", "namespace", "service")
            .filter(labels::containsKey)
            .map(name -> name + "=" + labels.get(name))
            .collect(Collectors.joining(" ")),
        labels.getOrDefault("for", ""));
  }

  /** From the first score to the range's end. */
  synchronized Duration scored() {
    return Duration.ofMinutes(Math.max(0, minutes - first));
  }

  /** Oldest first. */
  public synchronized List<Page> pages() {
    Map<String, BitSet> incidents = new TreeMap<>();
    Map<String, BitSet> odd = new HashMap<>();
    Map<Part, int[]> shifted = new HashMap<>();
    for (Track track : tracks.values()) {
      String service = track.part.service;
      boolean symptom = SYMPTOM.matcher(track.part.query).find();
      BitSet near = new BitSet();
      track.scores.keySet().forEach(minute -> near.set(minute, Math.min(minutes, minute + 2)));
      for (int now = near.nextSetBit(0); now >= 0; now = near.nextSetBit(now + 1)) {
        if (track.pages(now)) {
          incidents.computeIfAbsent(service, absent -> new BitSet()).set(now);
        }
        if (track.stays(1, 5, now)) {
          odd.computeIfAbsent(service, absent -> new BitSet()).set(now);
        }
        if (symptom && track.scores.containsKey(now) && track.stays(WEAK, 5, now)) {
          shifted.computeIfAbsent(track.part, absent -> new int[minutes])[now]++;
        }
      }
    }
    shifted.forEach(
        (part, counts) ->
            incidents
                .computeIfAbsent(part.service, absent -> new BitSet())
                .or(widespread(counts, requireNonNull(reporting.get(part)))));
    return pages(incidents, held(fleet(incidents, odd), 90));
  }

  private BitSet widespread(int[] shifted, int[] all) {
    BitSet most = new BitSet();
    IntStream.range(0, minutes).filter(now -> shifted[now] > 0.6 * all[now]).forEach(most::set);
    BitSet found = new BitSet();
    most.stream()
        .filter(now -> now > HOUR && most.previousClearBit(now) <= now - 6)
        .forEach(
            now -> {
              int from = Math.max(0, now - HOUR - WEEK + 1);
              long known =
                  IntStream.rangeClosed(from, now - HOUR).filter(at -> all[at] > 0).count();
              found.set(now, most.previousSetBit(now - HOUR) < from && known >= 23 * HOUR);
            });
    return found;
  }

  private BitSet fleet(Map<String, BitSet> incidents, Map<String, BitSet> odd) {
    Map<String, BitSet> alive = new HashMap<>();
    reporting.forEach(
        (part, counts) ->
            IntStream.range(0, minutes)
                .filter(now -> counts[now] > 0)
                .forEach(alive.computeIfAbsent(part.service, absent -> new BitSet())::set));
    List<BitSet> recent = incidents.values().stream().map(one -> held(one, 10)).toList();
    BitSet fleet = new BitSet();
    for (int now = 0; now < minutes; now++) {
      long nearly = count(odd.values(), now);
      fleet.set(
          now,
          count(recent, now) >= MANY
              || (nearly >= MANY && nearly > 0.1 * count(alive.values(), now)));
    }
    return fleet;
  }

  private List<Page> pages(Map<String, BitSet> incidents, BitSet fleet) {
    List<Page> pages = new ArrayList<>();
    BitSet any = new BitSet();
    incidents.forEach(
        (service, signs) -> {
          BitSet firing = held(signs, HOUR);
          any.or(firing);
          firing.andNot(fleet);
          addOnsets(firing, service.isEmpty() ? "series with no job" : service, pages);
        });
    any.and(fleet);
    addOnsets(any, "many services", pages);
    pages.sort(Comparator.comparingLong(Page::time));
    return pages;
  }

  private void addOnsets(BitSet firing, String about, List<Page> pages) {
    for (int now = firing.nextSetBit(0);
        now >= 0;
        now = firing.nextSetBit(firing.nextClearBit(now))) {
      pages.add(new Page((origin + now) * MINUTE, about));
    }
  }

  private BitSet held(BitSet signs, int longer) {
    BitSet held = new BitSet();
    signs.stream().forEach(now -> held.set(now, Math.min(minutes, now + longer + 1)));
    return held;
  }

  private static long count(Collection<BitSet> services, int now) {
    return services.stream().filter(one -> one.get(now)).count();
  }
}
