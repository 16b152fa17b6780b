package io.tallywatch.config;

import io.tallywatch.core.internal.Internal;

/** The part of a config's work that one service does, so that each part can have its replicas. */
@Internal
public enum Role {
  ALL,
  /** Serves the rating API, and neither rates nor detects. */
  API,
  /** Rates and detects, and serves no rating API. */
  PROCESSOR
}
