package io.tallywatch.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tallywatch.core.Batch;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.core.internal.Endpoint;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Request;

/**
 * Finds data that VictoriaMetrics acknowledges and then drops. Points at times that it does not
 * keep are refused. What becomes of labels past its limits depends on the version, so those get one
 * warning.
 *
 * <p>Its flags are read from {@code /metrics} once, and only when a batch is unusual enough that
 * they could matter.
 */
final class SilentDrops {
  private static final System.Logger LOG = System.getLogger("tallywatch.writer.vm");
  private static final long DAY = 86_400_000;
  private static final int MAX_PAGE_BYTES = 4 << 20;
  private static final String LABELS = "maxLabelsPerTimeseries";
  private static final String LENGTH = "maxLabelValueLen";
  private static final String RETENTION = "retentionPeriod";
  private static final String BACKFILL = "maxBackfillAge";
  private static final String FUTURE = "futureRetention";

  // The lowest defaults among the server's versions.
  private static final int USUAL_LABELS = 30;
  private static final int USUAL_LENGTH = 4096;

  private static final Pattern FLAG =
      Pattern.compile("(?m)^flag\\{name=\"(\\w+)\", ?value=\"(\\d+(?:\\.\\d+)?)([shdwMy]?)\"");

  private record Flag(double number, String unit, String text) {}

  private final Endpoint endpoint;
  private final Set<String> warned = new HashSet<>();
  private final Map<String, Flag> flags = new HashMap<>();
  private boolean asked;

  SilentDrops(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  synchronized void check(Batch batch, int mostLabels, int longestValue) {
    TimeRange span = Batches.span(batch);
    long now = System.currentTimeMillis();
    if (!asked
        && (span.from() < now - DAY
            || span.to() > now + DAY
            || mostLabels > USUAL_LABELS
            || longestValue > USUAL_LENGTH)) {
      asked = true;
      readFlags();
    }
    checkLimit(LABELS, USUAL_LABELS, mostLabels, "has %d labels");
    checkLimit(LENGTH, USUAL_LENGTH, longestValue, "has a label value of %d bytes");
    checkTimes(batch, span, now);
  }

  private void checkTimes(Batch batch, TimeRange span, long now) {
    List<String> reasons = new ArrayList<>();
    long refused = 0;
    // An age of 0 stands for the retention.
    String shortest =
        Stream.of(RETENTION, BACKFILL)
            .filter(name -> flags.containsKey(name) && flags.get(name).number() > 0)
            .min(Comparator.comparingLong(name -> millis(requireNonNull(flags.get(name)))))
            .orElse(RETENTION);
    Flag retention = flags.get(shortest);
    if (retention != null && span.from() < now - millis(retention)) {
      refused += Batches.count(batch, new TimeRange(span.from(), now - millis(retention) - 1));
      reasons.add(
          "older than its -%s=%s, and was sent some from %s; raise that flag, or score a later range"
              .formatted(shortest, retention.text(), Instant.ofEpochMilli(span.from())));
    }
    Flag future = flags.getOrDefault(FUTURE, new Flag(2, "d", "2 days"));
    if (span.to() > now + millis(future)) {
      refused += Batches.count(batch, new TimeRange(now + millis(future) + 1, span.to()));
      reasons.add(
          "over %s ahead, and was sent some for %s; check the input's times"
              .formatted(future.text(), Instant.ofEpochMilli(span.to())));
    }
    if (refused > 0) {
      throw new PointsRefusedException(
          refused,
          "%d values were not stored: VictoriaMetrics at %s drops points %s"
              .formatted(refused, endpoint, String.join(". It also drops points ", reasons)));
    }
  }

  private void checkLimit(String name, int usual, int found, String finding) {
    Flag flag = flags.get(name);
    if (found > (flag == null ? usual : flag.number())) {
      warn(
          name,
          "cuts or drops series past -%s (%s), and one %s; raise that flag, or drop labels in the query"
              .formatted(
                  name, flag == null ? "often " + usual : flag.text(), finding.formatted(found)));
    }
  }

  private void warn(String cause, String text) {
    if (warned.add(cause)) {
      LOG.log(Level.WARNING, "VictoriaMetrics at " + endpoint + " " + text);
    }
  }

  private void readFlags() {
    Request request = new Request.Builder().url(endpoint.urls().root("/metrics")).build();
    try {
      String page =
          endpoint.inquire(
              request, reply -> new String(reply.body().readNBytes(MAX_PAGE_BYTES), UTF_8));
      for (Matcher flag = FLAG.matcher(page); flag.find(); ) {
        String unit = flag.group(3);
        flags.put(
            flag.group(1), new Flag(Double.parseDouble(flag.group(2)), unit, flag.group(2) + unit));
      }
    } catch (TallywatchException e) {
      LOG.log(Level.DEBUG, "the server's limits are unknown: " + e.getMessage());
    }
  }

  private static long millis(Flag period) {
    double days =
        switch (period.unit()) {
          case "s" -> 1 / 86_400.0;
          case "h" -> 1 / 24.0;
          case "d" -> 1;
          case "w" -> 7;
          case "y" -> 365;
          default -> 31;
        };
    return (long) (period.number() * days * DAY);
  }
}
