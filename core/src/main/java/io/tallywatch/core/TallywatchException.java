package io.tallywatch.core;

import org.jspecify.annotations.Nullable;

/** An expected failure. Its message is fit to show as it is: cause and way out, and no secrets. */
public class TallywatchException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorKind kind;

  public TallywatchException(ErrorKind kind, String message) {
    this(kind, message, null);
  }

  public TallywatchException(ErrorKind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public ErrorKind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
