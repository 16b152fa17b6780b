package io.tallywatch.app.run;

import io.tallywatch.config.Config;
import io.tallywatch.config.Role;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Progress;
import io.tallywatch.console.Words;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.JobStatus;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;

/** Follows a service from its start until it should be closed, and tells how it went. */
final class Run {
  private static final System.Logger LOG = System.getLogger("tallywatch.app");
  private static final Duration GLANCE = Duration.ofMillis(200);

  /** Once a service is up, only a stop is urgent, and that ends the wait. */
  private static final Duration REST = Duration.ofSeconds(2);

  private final Service service;
  private final Engine engine;
  private final boolean watched;
  private final Console console;
  private final long start = System.nanoTime();
  private boolean done;

  /** {@code watched} says whether a reload may yet mend the config. */
  Run(Service service, boolean watched, Console console) {
    this.service = service;
    this.engine = service.engine();
    this.watched = watched;
    this.console = console;
  }

  void start() {
    service.start();
    if (service.staysUp()) {
      LOG.log(Level.INFO, "started " + work(service));
    }
  }

  /** Such as "3 jobs and rating". */
  static String work(Service service) {
    Config config = service.config();
    String jobs = Words.count(service.engine().status().size(), "job");
    if (config.shardRating().filter(rating -> rating.role() == Role.API).isPresent()) {
      return "the rating API";
    }
    return config.shardRating().isEmpty()
        ? jobs
        : config.detects() ? jobs + " and rating" : "rating";
  }

  /** Returns once the work is done, or on a request to stop. */
  void await() throws InterruptedException {
    done = follow();
    if (service.staysUp()) {
      console.stop().await(Duration.ofNanos(Long.MAX_VALUE));
      LOG.log(Level.INFO, "stopping");
    }
  }

  /** Returns true once all jobs are done, or false on a request to stop. */
  private boolean follow() throws InterruptedException {
    String task = Setup.hasLiveJobs(service.config()) ? "fitting" : "scoring";
    try (Progress progress = new Progress(console, task)) {
      boolean starting = true;
      while (!engine.await(starting || !service.staysUp() ? GLANCE : Duration.ZERO)) {
        if (console.stop().await(starting || !service.staysUp() ? Duration.ZERO : REST)) {
          return false;
        }
        if (starting) {
          List<JobStatus> jobs = engine.status();
          starting = jobs.stream().anyMatch(job -> job.progress() < 1 && job.error() == null);
          if (starting && jobs.stream().anyMatch(job -> job.state() != JobStatus.State.WAITING)) {
            progress.set(jobs.stream().mapToDouble(JobStatus::progress).average().orElse(1));
          } else {
            progress.close();
          }
        }
      }
      return true;
    } catch (RuntimeException e) {
      boolean rates = service.config().shardRating().isPresent();
      if (rates || watched) {
        String outlook = rates ? "rating goes on" : "waits for another config";
        LOG.log(Level.ERROR, "detection has failed, and " + outlook + ": " + e.getMessage());
        return true;
      }
      Summary summary = summary();
      int jobs = summary.jobs().size();
      if (summary.failedJobs() < jobs) {
        console
            .out()
            .println("%s %d of %d jobs failed.".formatted(summary, summary.failedJobs(), jobs));
      }
      throw e;
    }
  }

  /** Returns the exit status. */
  int conclude() {
    Summary summary = summary();
    if (service.staysUp()) {
      LOG.log(Level.INFO, service.config().detects() ? "stopped. " + summary : "stopped");
      return 0;
    }
    if (!done) {
      console.error("stopped before the jobs were done. " + summary);
      return Failures.FAILED;
    }
    console.out().println(summary);
    if (summary.valuesRefused() > 0) {
      console.error(
          "the writer's server refused %s; the log above says why"
              .formatted(Words.count(summary.valuesRefused(), "value")));
      return Failures.FAILED;
    }
    return 0;
  }

  private Summary summary() {
    return new Summary(engine.status(), Duration.ofNanos(System.nanoTime() - start));
  }
}
