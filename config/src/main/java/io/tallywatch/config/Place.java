package io.tallywatch.config;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;

/** Where something was written; line 0 stands for the whole file. */
record Place(String file, int line) {
  private static final int LONGEST_MESSAGE = 1_000;

  ConfigWarning warning(String message) {
    // Messages quote users' text, which must not forge log lines or steer a terminal.
    String start =
        message.length() > LONGEST_MESSAGE
            ? message.substring(0, LONGEST_MESSAGE) + "..."
            : message;
    return new ConfigWarning(file, line, start.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " "));
  }

  TallywatchException error(String message) {
    return new TallywatchException(ErrorKind.BAD_CONFIG, warning(message).toString());
  }
}
