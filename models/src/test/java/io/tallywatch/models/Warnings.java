package io.tallywatch.models;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** Collects what models log. */
public final class Warnings {
  private Warnings() {}

  public static List<String> during(Runnable action) {
    List<String> messages = new ArrayList<>();
    Logger logger = Logger.getLogger("tallywatch.model");
    logger.setFilter(entry -> !messages.add(entry.getMessage()));
    try {
      action.run();
    } finally {
      logger.setFilter(null);
    }
    return messages;
  }
}
