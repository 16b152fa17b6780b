package io.tallywatch.app.wire;

import org.jspecify.annotations.Nullable;

/** Who sent a request, and what the policy lets them do. */
public interface Caller {
  String userId();

  @Nullable String projectId();

  /** Whether the caller may see the data of every scope. */
  boolean isAdmin();

  /**
   * Checks one rule of the policy.
   *
   * @param policyRule CloudKitty's name for it, such as {@code summary:get_summary}
   * @param targetProject the project that the request is about, if it is about one
   * @throws ApiException with status 403 if the rule says no
   */
  void require(String policyRule, @Nullable String targetProject);
}
