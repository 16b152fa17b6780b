package io.tallywatch.app.explore;

import io.tallywatch.console.Failures;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs requests' long work in the background, and keeps the latest results for a while. */
public final class Tasks implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("tallywatch.server");
  private static final int KEPT = 4;
  private static final Duration KEPT_FOR = Duration.ofMinutes(30);

  private final Map<String, Task> tasks = new LinkedHashMap<>();
  private boolean closed;

  /** Empty if {@code most} are running. {@code work} should end soon after an interrupt. */
  public synchronized Optional<Task> start(
      String kind, int most, Function<DoubleConsumer, Object> work) {
    if (closed || running() >= most) {
      return Optional.empty();
    }
    Task task = new Task(kind, work, this::forgetOld);
    tasks.put(task.id, task);
    task.thread.start();
    return Optional.of(task);
  }

  /** A cancelled task counts until its thread has ended. */
  public synchronized int running() {
    return (int) tasks.values().stream().filter(task -> task.working).count();
  }

  /** The newest first. */
  public synchronized List<Task> all(String kind) {
    forgetOld();
    List<Task> found = new ArrayList<>(tasks.values());
    found.removeIf(task -> !task.kind.equals(kind));
    Collections.reverse(found);
    return found;
  }

  private synchronized void forgetOld() {
    Instant oldest = Instant.now().minus(KEPT_FOR);
    List<Task> ended =
        tasks.values().stream()
            .filter(task -> !task.working)
            .sorted(Comparator.comparing(Task::updated).reversed())
            .toList();
    int results = 0;
    for (int i = 0; i < ended.size(); i++) {
      Task task = ended.get(i);
      if (task.updated.isBefore(oldest)
          || i >= 10 * KEPT
          || (task.result != null && ++results > KEPT)) {
        tasks.remove(task.id);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    tasks.values().forEach(Task::cancel);
  }

  /**
   * One piece of work, which is {@code running}, {@code done}, {@code error} or {@code canceled}.
   */
  public static final class Task {
    private final String id = UUID.randomUUID().toString();
    private final Instant started = Instant.now();
    private final String kind;
    private final Thread thread;
    private volatile boolean working = true;
    private volatile String status = "running";
    private volatile double progress;
    private volatile Instant updated = started;
    private volatile @Nullable Object result;
    private volatile @Nullable String error;

    private Task(String kind, Function<DoubleConsumer, Object> work, Runnable ended) {
      this.kind = kind;
      thread =
          new Thread(
              () -> {
                run(work);
                ended.run();
              },
              "tallywatch task");
      thread.setDaemon(true);
    }

    private void run(Function<DoubleConsumer, Object> work) {
      try {
        end("done", work.apply(this::advance), null);
      } catch (RuntimeException | OutOfMemoryError e) {
        LOG.log(Level.DEBUG, "a task failed", e);
        end("error", null, Failures.describe(e));
      } finally {
        working = false;
      }
    }

    private void advance(double share) {
      if (!status.equals("running")) {
        throw new CancellationException();
      }
      progress = Math.max(progress, share);
      updated = Instant.now();
    }

    private synchronized boolean end(
        String outcome, @Nullable Object found, @Nullable String failure) {
      if (!status.equals("running")) {
        return false;
      }
      result = found;
      error = failure;
      progress = found == null ? progress : 1;
      updated = Instant.now();
      // Before the status, so that whoever sees it finished can start the next.
      working = outcome.equals("canceled");
      status = outcome;
      return true;
    }

    /** Returns false if it had ended. */
    public boolean cancel() {
      boolean wasRunning = end("canceled", null, null);
      if (wasRunning) {
        thread.interrupt();
      }
      return wasRunning;
    }

    public String id() {
      return id;
    }

    public String status() {
      return status;
    }

    public double progress() {
      return progress;
    }

    public Instant started() {
      return started;
    }

    public Instant updated() {
      return updated;
    }

    public @Nullable Object result() {
      return result;
    }

    public @Nullable String error() {
      return error;
    }
  }
}
