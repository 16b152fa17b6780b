package io.tallywatch.app.access;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Caller;
import io.tallywatch.reader.internal.Identity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** CloudKitty's policy rules, with an operator's overrides. Immutable. */
final class Policy {
  private static final String IS_ADMIN = "context_is_admin";
  private static final String READER = "project_reader_or_admin";
  private static final String OWNER = "admin_or_owner";

  /** The rules that a route asks for. */
  private static final Map<String, String> ROUTES = new HashMap<>();

  /** Their building blocks, and rules that CloudKitty defines but never asks for. */
  private static final Map<String, String> OTHERS =
      new HashMap<>(
          Map.of(
              IS_ADMIN,
              "role:admin",
              OWNER,
              "is_admin:True or (role:admin and is_admin_project:True) or project_id:%(project_id)s",
              "project_reader_api",
              "role:reader and project_id:%(project_id)s",
              "project_member_api",
              "role:member and project_id:%(project_id)s",
              READER,
              "rule:project_reader_api or rule:context_is_admin",
              "project_member_or_admin",
              "rule:project_member_api or rule:context_is_admin"));

  static {
    define(
        ROUTES,
        "",
        """
        info:get_config info:get_metric_info info:list_metrics_info rating:quote
        v2_rating:list_modules
        """);
    define(
        ROUTES,
        "rule:" + READER,
        """
        report:get_summary report:get_total storage:list_data_frames dataframes:get
        summary:get_summary
        """);
    define(
        ROUTES,
        "role:admin",
        """
        rating:list_modules rating:get_module rating:update_module rating:module_config
        v2_rating:get_module v2_rating:update_module report:list_tenants dataframes:add
        scope:get_state scope:reset_state scope:patch_state scope:post_state
        schedule:task_reprocesses schedule:get_task_reprocesses collector:list_mappings
        collector:get_mapping collector:manage_mapping collector:get_state collector:update_state
        """);
    define(OTHERS, "", "default info:list_services_info info:get_service_info");
  }

  private final Map<String, Predicate<Check>> tests = new HashMap<>();
  private final List<String> warnings;

  /** Refuses an override that it does not understand in full. */
  Policy(Map<String, String> overrides) {
    Map<String, String> defaults = new HashMap<>(OTHERS);
    defaults.putAll(ROUTES);
    Map<String, String> rules = new TreeMap<>(defaults);
    if (overrides.containsKey(OWNER)) {
      // Older releases guard the reports with this one; passing it over could open them up.
      rules.put(READER, "rule:" + OWNER);
    }
    rules.putAll(overrides);
    Set<String> used = new HashSet<>();
    for (String name : rules.keySet()) {
      RuleParser.Parsed rule = RuleParser.parse(name, rules);
      if (ROUTES.containsKey(name) || name.equals(IS_ADMIN)) {
        tests.put(name, rule.test());
        used.addAll(rule.uses());
      }
    }
    warnings =
        overrides.entrySet().stream()
            .filter(rule -> !used.contains(rule.getKey()))
            .filter(rule -> !rule.getValue().equals(defaults.get(rule.getKey())))
            .map(rule -> ApiException.quote(rule.getKey()))
            .sorted()
            .map(
                "[oslo_policy] policy_file: the rule %s has no effect, since no route uses it; check its spelling"
                    ::formatted)
            .toList();
  }

  private static void define(Map<String, String> rules, String text, String names) {
    List.of(names.strip().split("\\s+")).forEach(name -> rules.put(name, text));
  }

  List<String> warnings() {
    return warnings;
  }

  Caller caller(Identity who) {
    return new User(this, who, allows(IS_ADMIN, new Check(who, false, who.projectId())));
  }

  private boolean allows(String rule, Check check) {
    return Objects.requireNonNull(tests.get(rule)).test(check);
  }

  /** Makes a route's misspelled rule fail under every strategy. */
  static void requireKnown(String rule) {
    if (!ROUTES.containsKey(rule)) {
      throw new IllegalArgumentException("no route has the policy rule " + rule);
    }
  }

  private record User(Policy policy, Identity who, boolean isAdmin) implements Caller {
    @Override
    public String userId() {
      return who.userId();
    }

    @Override
    public @Nullable String projectId() {
      return who.projectId();
    }

    @Override
    public void require(String policyRule, @Nullable String targetProject) {
      requireKnown(policyRule);
      if (!policy.allows(policyRule, new Check(who, isAdmin, targetProject))) {
        throw new ApiException(
            403,
            "the policy does not allow %s with this token's roles and project"
                .formatted(policyRule));
      }
    }
  }
}
