package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.core.internal.Internal;
import java.util.List;

/**
 * The settings of the web UI and its API.
 *
 * @param maxTasks how many backtests and searches may run at once
 * @param defaultState the URL fragment that the UI opens on; may be empty
 * @param borrowsCredentials whether its queries carry the reader's credentials
 * @param datasources the servers that it may query beside the reader's and the rating's
 */
@Internal
public record UiSettings(
    int maxTasks, String defaultState, boolean borrowsCredentials, List<Connection> datasources) {
  public UiSettings {
    datasources = List.copyOf(datasources);
  }
}
