package io.tallywatch.benchmarks.paging;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;

/**
 * A planted fault. Times are minutes of the week.
 *
 * @param service -1 for all
 * @param instances how many of the service's it strikes
 */
record Incident(
    String name,
    int service,
    int instances,
    Set<Signal> signals,
    DoubleUnaryOperator change,
    int begin,
    int end) {
  private static final int ALL = Integer.MAX_VALUE;

  private record Kind(
      String name, int instances, DoubleUnaryOperator change, Set<Signal> signals) {}

  /** One of each kind, on services and at times of day that the seed picks, hours apart. */
  static List<Incident> ten(long seed, int services) {
    List<Kind> kinds =
        new ArrayList<>(
            List.of(
                new Kind("requests up 30%", ALL, y -> y * 1.3, Set.of(Signal.REQUESTS)),
                new Kind("requests down 30%", ALL, y -> y * 0.7, Set.of(Signal.REQUESTS)),
                new Kind(
                    "traffic drops to zero",
                    ALL,
                    y -> 0,
                    Set.of(Signal.REQUESTS, Signal.RECEIVED, Signal.SENT)),
                new Kind("one series: no requests", 1, y -> 0, Set.of(Signal.REQUESTS)),
                new Kind("one series: latency times 10", 1, y -> y * 10, Set.of(Signal.LATENCY)),
                new Kind("one series: memory full", 1, y -> 0.98, Set.of(Signal.MEMORY)),
                new Kind("one host saturated", 1, y -> 1, Set.of(Signal.CPU, Signal.DISK)),
                new Kind("10% of requests fail", ALL, y -> y + 0.1, Set.of(Signal.ERRORS)),
                new Kind("five instances send 4 times more", 5, y -> y * 4, Set.of(Signal.SENT)),
                new Kind("every service 3 times slower", -1, y -> y * 3, Set.of(Signal.LATENCY))));
    Random random = new Random(seed);
    Collections.shuffle(kinds, random);
    List<Incident> incidents = new ArrayList<>();
    int slot = Cloud.WEEK / kinds.size();
    for (Kind kind : kinds) {
      int begin = incidents.size() * slot + random.nextInt(slot - 240);
      boolean everywhere = kind.instances < 0;
      incidents.add(
          new Incident(
              kind.name,
              everywhere ? -1 : random.nextInt(services),
              everywhere ? ALL : kind.instances,
              kind.signals,
              kind.change,
              begin,
              begin + 30 + random.nextInt(60)));
    }
    return incidents;
  }

  boolean strikes(int service, int instance, Signal signal) {
    return (this.service < 0 || this.service == service)
        && instance < instances
        && signals.contains(signal);
  }
}
