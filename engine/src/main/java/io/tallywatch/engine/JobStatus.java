package io.tallywatch.engine;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one job: a scheduler and a query, or the queries that a multivariate model joins.
 * Counts are totals since the start.
 */
public final class JobStatus {
  /** What a job is doing. */
  public enum State {
    WAITING,
    FITTING,
    SCORING,
    /** A live job whose last round failed; it will try again. */
    FAILING,
    DONE,
    /** A job on history that gave up. */
    FAILED,
    /** Ended by {@link Engine#close}. */
    STOPPED
  }

  private final String scheduler;
  private final List<String> queries;
  private final State state;
  private final double progress;
  private final long pointsRead;
  private final long pointsScored;
  private final long anomalousPoints;
  private final long valuesWritten;
  private final long valuesRefused;
  private final long seriesErrors;
  private final @Nullable Instant watermark;
  private final @Nullable String error;

  JobStatus(JobMeter meter) {
    scheduler = meter.scheduler;
    queries = meter.queries;
    state = meter.state;
    progress = meter.progress;
    pointsRead = meter.pointsRead.get();
    pointsScored = meter.pointsScored.get();
    anomalousPoints = meter.anomalousPoints.get();
    valuesWritten = meter.valuesWritten.get();
    valuesRefused = meter.valuesRefused.get();
    seriesErrors = meter.seriesErrors.get();
    watermark = meter.watermark;
    error = meter.error;
  }

  public String scheduler() {
    return scheduler;
  }

  public List<String> queries() {
    return queries;
  }

  public State state() {
    return state;
  }

  /** From 0 to 1: the share done of a job on history, or of a live job's first fit. */
  public double progress() {
    return progress;
  }

  /** Points read, for fits too. */
  public long pointsRead() {
    return pointsRead;
  }

  /** Scores given, one per point and model. */
  public long pointsScored() {
    return pointsScored;
  }

  /** Scores above 1. */
  public long anomalousPoints() {
    return anomalousPoints;
  }

  /** Finite output values that the sink accepted. */
  public long valuesWritten() {
    return valuesWritten;
  }

  /** Output values that the sink refused for good. */
  public long valuesRefused() {
    return valuesRefused;
  }

  /** Times that a series went unscored through a fault: a failing model or colliding labels. */
  public long seriesErrors() {
    return seriesErrors;
  }

  /** The time up to which everything is scored and written; null before the first write. */
  public @Nullable Instant watermark() {
    return watermark;
  }

  /** Why the job is failing or has failed; otherwise null. */
  public @Nullable String error() {
    return error;
  }

  @Override
  public String toString() {
    return "%s %s: %s, %d points scored".formatted(scheduler, queries, state, pointsScored);
  }
}
