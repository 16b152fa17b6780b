package io.tallywatch.core;

/** What went wrong, coarsely enough to choose an exit status and whether to try again. */
public enum ErrorKind {
  /** A setting is wrong, or a file that a setting names cannot be used. */
  BAD_CONFIG,
  /** A data file cannot be read as series. */
  BAD_INPUT,
  /** The server rejected a query. */
  BAD_QUERY,
  /** The server or its certificate failed authentication, in either direction. */
  UNAUTHORIZED,
  /** Something answered, but it is not the API that the URL should lead to. */
  WRONG_ENDPOINT,
  /** No connection, a time-out, an overloaded server or a full disk. */
  UNAVAILABLE,
  /** A reply was cut short, malformed or partial. */
  BAD_REPLY,
  /** A limit of ours or the server's was hit, and splitting the work did not help. */
  LIMIT_EXCEEDED,
  /** A sink refused points for good; see {@link PointsRefusedException}. */
  REFUSED;

  /** Whether the same call may succeed in a moment with nobody's help. */
  public boolean isTransient() {
    return this == UNAVAILABLE || this == BAD_REPLY;
  }
}
