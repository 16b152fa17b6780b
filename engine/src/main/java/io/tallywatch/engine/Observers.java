package io.tallywatch.engine;

import io.tallywatch.core.Exchange;
import io.tallywatch.rating.ledger.Entry;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells several observers, and keeps whatever one throws from the others and from the work. */
final class Observers implements Observer {
  private static final System.Logger LOG = System.getLogger("tallywatch.monitoring");

  private final List<Observer> observers;
  private final Set<Class<?>> reported = ConcurrentHashMap.newKeySet();

  private Observers(List<Observer> observers) {
    this.observers = observers;
  }

  /** Returns {@link Observer#NONE} if nobody listens. */
  static Observer of(List<? extends Observer> observers) {
    List<Observer> listening = List.copyOf(observers);
    return listening.stream().allMatch(NONE::equals) ? NONE : new Observers(listening);
  }

  @Override
  public Span begin(Stage stage) {
    List<Observer> owners = new ArrayList<>();
    List<Span> spans = new ArrayList<>();
    for (Observer observer : observers) {
      tell(
          observer,
          () -> {
            spans.add(Objects.requireNonNull(observer.begin(stage), "begin returned null"));
            owners.add(observer);
          });
    }
    return new Span() {
      @Override
      public void exchanged(Exchange exchange) {
        for (int i = 0; i < spans.size(); i++) {
          Span span = spans.get(i);
          tell(owners.get(i), () -> span.exchanged(exchange));
        }
      }

      @Override
      public void end(Outcome outcome) {
        for (int i = spans.size() - 1; i >= 0; i--) {
          Span span = spans.get(i);
          tell(owners.get(i), () -> span.end(outcome));
        }
      }
    };
  }

  @Override
  public void rated(Entry entry, boolean redone) {
    for (Observer observer : observers) {
      tell(observer, () -> observer.rated(entry, redone));
    }
  }

  @Override
  public void flagged(Flagged point) {
    for (Observer observer : observers) {
      tell(observer, () -> observer.flagged(point));
    }
  }

  // Errors too: an exporter with a missing class must not end a job.
  private void tell(Observer observer, Runnable news) {
    try {
      news.run();
    } catch (Throwable e) {
      if (reported.add(observer.getClass())) {
        LOG.log(
            Level.WARNING,
            "the observer %s threw %s, so its telemetry has gaps; scores and bills are not affected"
                .formatted(observer.getClass().getName(), e.getClass().getName()));
      }
      LOG.log(Level.DEBUG, "the observer's failure in full", e);
    }
  }
}
