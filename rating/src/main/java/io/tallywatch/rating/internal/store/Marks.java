package io.tallywatch.rating.internal.store;

import java.time.Instant;
import java.util.Map;

/** Short texts by topic and name, for work that must outlast a process or be done by only one. */
public interface Marks {
  Map<String, String> read(String topic);

  /** Sets these names, all or none, and leaves the others. */
  void write(String topic, Map<String, String> values);

  /**
   * Takes or renews the right to do a job.
   *
   * @return false if another holder has it beyond {@code now}
   */
  boolean lease(String job, String holder, Instant now, Instant until);
}
