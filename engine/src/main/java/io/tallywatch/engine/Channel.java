package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import java.util.Comparator;

/** One series of one query, as a member of a group. Ordered, so that arrival order never counts. */
record Channel(Input input, Labels labels) implements Comparable<Channel> {
  private static final Comparator<Channel> ORDER =
      Comparator.comparing((Channel channel) -> channel.input.query().alias())
          .thenComparing(Channel::labels);

  @Override
  public int compareTo(Channel other) {
    return ORDER.compare(this, other);
  }
}
