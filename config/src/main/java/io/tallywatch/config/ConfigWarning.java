package io.tallywatch.config;

/**
 * Something that the user should know about a config that loads.
 *
 * @param line counted from 1; 0 where there are no lines
 * @param message one line that starts with the key's path, and holds no secret
 */
public record ConfigWarning(String file, int line, String message) {
  /** Reads as "file:line: message". */
  @Override
  public String toString() {
    return (line > 0 ? file + ":" + line : file) + ": " + message;
  }
}
