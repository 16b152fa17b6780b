package io.tallywatch.reader.file;

import java.util.Locale;

/** Names the options in messages, for users of the command line and of a config alike. */
enum Option {
  DATE_ORDER,
  DECIMAL,
  TZ,
  TIME_COLUMN,
  VALUE_COLUMN,
  ENCODING;

  /** Such as {@code --date-order dmy (reader key date_order)}. */
  String with(String value) {
    String key = name().toLowerCase(Locale.ROOT);
    return "--%s %s (reader key %s)".formatted(key.replace('_', '-'), value, key);
  }

  @Override
  public String toString() {
    String key = name().toLowerCase(Locale.ROOT);
    return "--%s (reader key %s)".formatted(key.replace('_', '-'), key);
  }
}
