package io.tallywatch.app.wire;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps all but administrators to their own project, whatever the policy grants them. */
public final class Confinement {
  private Confinement() {}

  /** The scopes that the caller may see, or null for all. */
  public static @Nullable Set<String> visible(Caller caller) {
    if (caller.isAdmin()) {
      return null;
    }
    String project = caller.projectId();
    if (project == null || project.isEmpty()) {
      throw new ApiException(403, "this token belongs to no project; get one for a project");
    }
    return Set.of(project);
  }

  /**
   * Refuses a scope that is not the caller's.
   *
   * @param scope null for all scopes, or for none
   */
  public static void check(Caller caller, @Nullable String scope) {
    Set<String> visible = visible(caller);
    if (visible != null && (scope == null || !visible.contains(scope))) {
      throw new ApiException(403, "only an administrator may reach beyond their own project");
    }
  }
}
