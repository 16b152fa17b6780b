package io.tallywatch.models;

import java.util.List;

/** A setting has a value that cannot be used. Knows its key, so that a loader can add the line. */
public final class ParameterException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final List<String> path;
  private final String problem;

  /** Reads as "{@code key} {@code problem}", such as "decay must be at most 1, got 2". */
  public ParameterException(String key, String problem) {
    this(List.of(key), problem);
  }

  public ParameterException(List<String> path, String problem) {
    super(String.join(".", path) + " " + problem);
    this.path = List.copyOf(path);
    this.problem = problem;
  }

  /** The keys that lead to the value; a list's items go by their index. */
  public List<String> path() {
    return path;
  }

  public String problem() {
    return problem;
  }
}
