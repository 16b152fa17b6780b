package io.tallywatch.app.access;

import static io.tallywatch.app.wire.ApiException.quote;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads one rule in oslo.policy's language, with the rules that it refers to. */
final class RuleParser {
  private static final int MAX_DEPTH = 32;
  // Counted with references written out, since a few short rules can stand for billions of checks.
  private static final int MAX_WORDS = 1000;

  // Parentheses count only at the ends of a word: %(project_id)s has its own.
  private static final Pattern WORD = Pattern.compile("[()]|[^\\s()](?:\\S*[^\\s)])?");

  /** A rule, and the names of all the rules that it is made of, its own too. */
  record Parsed(Predicate<Check> test, Set<String> uses) {}

  private final Map<String, String> rules;
  private final Deque<String> path = new ArrayDeque<>();
  private final Set<String> uses = new HashSet<>();
  private int wordCount;

  private RuleParser(Map<String, String> rules) {
    this.rules = rules;
  }

  static Parsed parse(String name, Map<String, String> rules) {
    RuleParser parser = new RuleParser(rules);
    return new Parsed(parser.rule(name, 0), parser.uses);
  }

  private Predicate<Check> rule(String name, int depth) {
    String text = rules.get(name);
    if (text == null) {
      throw refusal(
          "refers to the rule %s, which does not exist; define it".formatted(quote(name)));
    }
    if (path.contains(name)) {
      throw refusal(
          "is part of a circle (%s -> %s); remove one reference"
              .formatted(String.join(" -> ", path), name));
    }
    uses.add(name);
    if (text.isEmpty()) {
      return check -> true;
    }
    path.addLast(name);
    Deque<String> words = new ArrayDeque<>();
    WORD.matcher(text).results().limit(MAX_WORDS + 1).forEach(word -> words.add(word.group()));
    wordCount += words.size();
    if (wordCount > MAX_WORDS) {
      throw refusal(
          "makes %s longer than %d words, counting the rules it refers to; shorten it"
              .formatted(quote(path.getFirst()), MAX_WORDS));
    }
    Predicate<Check> test = either(words, depth);
    if (!words.isEmpty()) {
      throw refusal("has %s where 'and', 'or' or the end belongs".formatted(quote(words.pop())));
    }
    path.removeLast();
    return test;
  }

  private Predicate<Check> either(Deque<String> words, int depth) {
    Predicate<Check> test = both(words, depth);
    while (take(words, "or")) {
      test = test.or(both(words, depth));
    }
    return test;
  }

  private Predicate<Check> both(Deque<String> words, int depth) {
    Predicate<Check> test = single(words, depth);
    while (take(words, "and")) {
      test = test.and(single(words, depth));
    }
    return test;
  }

  private Predicate<Check> single(Deque<String> words, int depth) {
    if (depth > MAX_DEPTH) {
      throw refusal("is nested more than %d deep; flatten it".formatted(MAX_DEPTH));
    }
    if (take(words, "not")) {
      return single(words, depth + 1).negate();
    }
    if (take(words, "(")) {
      Predicate<Check> inner = either(words, depth + 1);
      if (!take(words, ")")) {
        throw refusal("lacks a ')'");
      }
      return inner;
    }
    if (words.isEmpty()) {
      throw refusal("ends where a check belongs; '@' allows everyone, and '!' nobody");
    }
    String word = words.pop();
    return word.startsWith("rule:")
        ? rule(word.substring("rule:".length()), depth + 1)
        : check(word);
  }

  private Predicate<Check> check(String word) {
    if (word.matches("role:[^%]+")) {
      String role = word.substring("role:".length()).toLowerCase(Locale.ROOT);
      return check -> check.who().roles().contains(role);
    }
    return switch (word) {
      case "@" -> check -> true;
      case "!" -> check -> false;
      case "is_admin:True" -> Check::isAdmin;
      case "is_admin:False" -> check -> !check.isAdmin();
      case "is_admin_project:True" -> check -> check.who().inAdminProject();
      case "project_id:%(project_id)s" ->
          check -> check.target() != null && check.target().equals(check.who().projectId());
      default ->
          throw refusal(
              "has "
                  + quote(word)
                  + ", which is not supported; use role:NAME, rule:NAME, project_id:%(project_id)s,"
                  + " is_admin:True, is_admin:False, is_admin_project:True, @ or !");
    };
  }

  private static boolean take(Deque<String> words, String expected) {
    boolean found = expected.equalsIgnoreCase(words.peek());
    if (found) {
      words.pop();
    }
    return found;
  }

  private TallywatchException refusal(String problem) {
    return new TallywatchException(
        ErrorKind.BAD_CONFIG,
        "[oslo_policy] policy_file: the rule %s %s".formatted(quote(path.getLast()), problem));
  }
}
