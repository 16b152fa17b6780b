package io.tallywatch.writer;

import io.tallywatch.core.Batch;
import io.tallywatch.core.PointsRefusedException;
import io.tallywatch.core.TimeRange;
import io.tallywatch.writer.internal.RemoteWriteEncoder;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Gets one batch past a server that discards a whole request over one bad sample.
 *
 * <p>A refused request is split in up to three stages, each of at most {@link #STAGE_REQUESTS}
 * requests: by time while the refusal is for age, which holds for all series alike; by series, to
 * free those that have no fault; and by time again, since what a series repeats comes before what
 * is new. Times are walked oldest first and never bisected: once a sample is stored, all older ones
 * of its series are out of order.
 */
final class Delivery {
  static final int STAGE_REQUESTS = 128;

  /** Servers take 32 MiB. This holds a usual batch of history, so that it is judged as one. */
  private static final int REQUEST_BYTES = 6 << 20;

  /** The server's answer; {@code words} explain a refusal. */
  record Verdict(boolean stored, boolean tooOld, String words) {
    static final Verdict STORED = new Verdict(true, false, "");
  }

  /** The series numbered from {@code from} up to {@code to}, which is left out. */
  private record Group(int from, int to) {}

  private final Batch batch;
  private final RemoteWriteEncoder encoder;
  private final Function<ByteBuffer, Verdict> server;
  private final Batch.Entry[] entryOf;
  private final int[] outputOf;
  private long stored;
  private String refusal = "";

  Delivery(Batch batch, RemoteWriteEncoder encoder, Function<ByteBuffer, Verdict> server) {
    this.batch = batch;
    this.encoder = encoder;
    this.server = server;
    int count = 0;
    for (Batch.Entry entry : batch) {
      count += entry.names().size();
    }
    entryOf = new Batch.Entry[count];
    outputOf = new int[count];
    int series = 0;
    for (Batch.Entry entry : batch) {
      for (int output = 0; output < entry.names().size(); output++) {
        entryOf[series] = entry;
        outputOf[series++] = output;
      }
    }
  }

  /** Holds back points after {@code now}: one of them makes Prometheus refuse present ones. */
  void run(long now) {
    TimeRange past = new TimeRange(Long.MIN_VALUE + 1, now);
    int first = 0;
    long bytes = 0;
    for (int series = 0; series < entryOf.length; series++) {
      Batch.Entry entry = entryOf[series];
      bytes += 64L + entry.labels().encodedLength();
      bytes += (long) entry.size() * RemoteWriteEncoder.SAMPLE_BYTES;
      if (bytes >= REQUEST_BYTES || series == entryOf.length - 1) {
        deliver(new Group(first, series + 1), past);
        first = series + 1;
        bytes = 0;
      }
    }
    boolean anyAhead = Batches.span(batch).to() > now;
    long future = anyAhead ? Batches.count(batch, new TimeRange(now + 1, Long.MAX_VALUE)) : 0;
    long refused = refusal.isEmpty() ? 0 : Batches.count(batch, past) - stored;
    if (refused + future > 0) {
      throw new PointsRefusedException(refused + future, explain(refused, future));
    }
  }

  private String explain(long refused, long future) {
    List<String> parts = new ArrayList<>();
    if (refused > 0) {
      parts.add(
          ("%d values were not written: %s. That is harmless if they were stored before; to write"
                  + " history to Prometheus, set its storage.tsdb.out_of_order_time_window")
              .formatted(refused, refusal));
    }
    if (future > 0) {
      parts.add(
          "%d values were not written because they lie in the future; check this machine's clock and the input's times"
              .formatted(future));
    }
    return String.join(". ", parts);
  }

  private void deliver(Group group, TimeRange range) {
    List<Group> whole = List.of(group);
    Verdict verdict = send(whole, range);
    if (verdict.tooOld()) {
      range = skipTooOld(whole, range);
      verdict = send(whole, range);
    }
    if (!verdict.stored()) {
      sendByTime(sendSoundSeries(group, range), range);
    }
  }

  /** Keeps the groups as far apart as the requests allow, so that one does not sink the others. */
  private void sendByTime(List<Group> groups, TimeRange range) {
    List<TimeRange> windows = windows(groups, range);
    if (windows.size() < 2) {
      return;
    }
    int parts = Math.min(groups.size(), STAGE_REQUESTS / windows.size());
    for (TimeRange window : windows) {
      for (int i = 0; i < parts; i++) {
        send(groups.subList(i * groups.size() / parts, (i + 1) * groups.size() / parts), window);
      }
    }
  }

  /** Returns what is left of the range. */
  private TimeRange skipTooOld(List<Group> groups, TimeRange range) {
    for (TimeRange window : windows(groups, range)) {
      Verdict verdict = send(groups, window);
      if (!verdict.tooOld()) {
        return new TimeRange(verdict.stored() ? window.to() + 1 : window.from(), range.to());
      }
    }
    return new TimeRange(range.to() + 1, range.to());
  }

  /** Halves the refused groups, largest first, and returns those that stay refused. */
  private List<Group> sendSoundSeries(Group all, TimeRange range) {
    List<Group> faulty = new ArrayList<>();
    Deque<Group> open = new ArrayDeque<>(List.of(all));
    for (int requests = 0; requests < STAGE_REQUESTS && !open.isEmpty(); ) {
      Group group = open.removeFirst();
      int middle = (group.from() + group.to()) >>> 1;
      if (middle == group.from()) {
        faulty.add(group);
        continue;
      }
      for (Group half : List.of(new Group(group.from(), middle), new Group(middle, group.to()))) {
        requests++;
        if (!send(List.of(half), range).stored()) {
          open.addLast(half);
        }
      }
    }
    faulty.addAll(open);
    faulty.sort(Comparator.comparingInt(Group::from));
    return faulty;
  }

  /** Cuts the range into windows that hold equally many of the groups' times, oldest first. */
  private List<TimeRange> windows(List<Group> groups, TimeRange range) {
    NavigableSet<Long> distinct = new TreeSet<>();
    for (Group group : groups) {
      for (int series = group.from(); series < group.to(); series++) {
        Batch.Entry entry = entryOf[series];
        if (series == group.from() || outputOf[series] == 0) {
          int end = after(entry, range.to());
          for (int point = after(entry, range.from() - 1); point < end; point++) {
            distinct.add(entry.time(point));
          }
        }
      }
    }
    List<Long> times = List.copyOf(distinct);
    int width = (times.size() + STAGE_REQUESTS - 1) / STAGE_REQUESTS;
    List<TimeRange> windows = new ArrayList<>();
    for (int i = 0; i < times.size(); i += width) {
      windows.add(new TimeRange(times.get(i), times.get(Math.min(i + width, times.size()) - 1)));
    }
    return windows;
  }

  private Verdict send(List<Group> groups, TimeRange range) {
    encoder.clear();
    long values = 0;
    for (Group group : groups) {
      for (int series = group.from(); series < group.to(); series++) {
        Batch.Entry entry = entryOf[series];
        int from = after(entry, range.from() - 1);
        values += encoder.add(entry, outputOf[series], from, after(entry, range.to()));
      }
    }
    Verdict verdict = values == 0 ? Verdict.STORED : server.apply(encoder.compress());
    if (verdict.stored()) {
      stored += values;
    } else if (refusal.isEmpty()) {
      refusal = verdict.words();
    }
    return verdict;
  }

  /** The first point later than {@code time}, or the size if there is none. */
  private static int after(Batch.Entry entry, long time) {
    int low = 0;
    int high = entry.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (entry.time(middle) <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
