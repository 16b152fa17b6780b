package io.tallywatch.rating.internal.store;

import io.tallywatch.core.TallywatchException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The scopes and the reprocessing tasks: what is to be rated, and how far that has come. */
public interface Progress {
  /** All scopes, by id. */
  List<Scope> scopes();

  /**
   * Adds those that are new, and gives its progress to one that is known but has none.
   *
   * @return how many were added or given progress
   */
  int addScopes(List<Scope> scopes);

  /** Changes key, fetcher, collector, activity and toggle time; empty if there is no such scope. */
  Optional<Scope> describe(String scope, UnaryOperator<Scope> change);

  /**
   * In one transaction, takes out the scope's rated periods that end after {@code time}, and makes
   * it go on from there, or from the begin of the period that held that time. Periods up to the end
   * of the latest closed month stay, and get a reprocessing task.
   *
   * @param period how far before the new {@link Scope#next} to put {@link Scope#last}
   */
  void reset(String scope, Instant time, Duration period);

  /** Until when the fetcher listed each scope, for those where {@link #listUntil} has set it. */
  Map<String, Instant> listedUntil();

  /** Passes over scopes that are not known. */
  void listUntil(Set<String> scopes, Instant time);

  /** All tasks, oldest first. */
  List<Task> tasks();

  /**
   * Adds one task for each scope, or none at all.
   *
   * @throws TallywatchException of kind BAD_INPUT if the range touches an unfinished task's
   */
  void addTasks(List<String> scopes, Instant start, Instant end, String reason);
}
