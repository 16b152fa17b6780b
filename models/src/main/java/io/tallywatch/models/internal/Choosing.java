package io.tallywatch.models.internal;

import java.util.Map;

/** A detector that has chosen its model's keys. */
public interface Choosing {
  /** Each value is a text or a list of texts, and a dot in a key nests. */
  Map<String, Object> chosen();
}
