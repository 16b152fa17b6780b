package io.tallywatch.rating.internal.pricing;

import static java.util.Objects.requireNonNullElse;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.rating.internal.store.RuleLog;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and edits the rule book. Threads and processes may share one log: an edit is checked
 * against the newest book, and begins again if another got in first. A refused edit throws {@link
 * RuleException}.
 */
public final class Rules {
  private static final int MAX_ATTEMPTS = 1_000;
  private static final int OLD_BOOKS = 8;

  private final RuleLog log;
  private final Clock clock;
  private final boolean undatedMappings;
  private final Memo<Long, RuleBook> oldBooks = new Memo<>(OLD_BOOKS);
  private RuleBook newest = RuleBook.empty();

  /**
   * @param undatedMappings whether a mapping with no start applies to all periods and can be edited
   *     freely, as in CloudKitty 17, rather than beginning now
   */
  public Rules(RuleLog log, Clock clock, boolean undatedMappings) {
    this.log = log;
    this.clock = clock;
    this.undatedMappings = undatedMappings;
  }

  /** The same instance for as long as nothing changes. */
  public synchronized RuleBook current() {
    long version = log.version();
    if (version != newest.version()) {
      newest = fold(version > newest.version() ? newest : RuleBook.empty(), version);
    }
    return newest;
  }

  /** The book as it was, such as when a stored period was rated. */
  public synchronized RuleBook at(long version) {
    if (version > newest.version() && version > current().version()) {
      throw RuleException.missing(
          "the rule book has no version %d; its newest is %d".formatted(version, newest.version()));
    }
    return version == newest.version()
        ? newest
        : oldBooks.get(version, old -> fold(RuleBook.empty(), old));
  }

  /** Leaves a flag that is null as it is. The module noop has no flag that can change. */
  public ModuleState setModule(String id, @Nullable Boolean enabled, @Nullable Integer priority) {
    if (id.equals(ModuleState.PYSCRIPTS) && requireNonNullElse(enabled, false)) {
      throw RuleException.pyscripts();
    }
    return edit(
        draft -> {
          ModuleState old = draft.book().module(id);
          ModuleState next =
              new ModuleState(
                  id,
                  requireNonNullElse(enabled, old.enabled()),
                  requireNonNullElse(priority, old.priority()));
          return id.equals(ModuleState.NOOP) || next.equals(old) ? old : draft.put(next);
        });
  }

  public Service addService(String name) {
    return add(new Service(newId(), Limits.name("name", name)));
  }

  public Field addField(String service, String name) {
    return add(new Field(newId(), service, Limits.name("name", name)));
  }

  public Group addGroup(String name) {
    return add(new Group(newId(), Limits.name("name", name)));
  }

  public Threshold addThreshold(Rule rule, BigDecimal level) {
    return add(new Threshold(newId(), rule, level));
  }

  /** Adds a mapping, whose dates may lie in the past only with {@code force}. */
  public Mapping addMapping(Rule rule, Terms terms, boolean force) {
    Instant now = now();
    if (!force) {
      refusePast(Terms.NONE, terms, now, "; add ?force=true if it is meant to price past periods");
    }
    String id = newId();
    Terms named = terms.withName(requireNonNullElse(terms.name(), id.replace("-", "")));
    Terms dated =
        terms.start() != null || undatedMappings ? named : named.withDates(now, terms.end());
    return add(new Mapping(id, rule, dated, now, null, null, null));
  }

  /** The changes may be asked for more than once. */
  public Threshold updateThreshold(
      String id, UnaryOperator<Rule> rule, UnaryOperator<BigDecimal> level) {
    return edit(
        draft -> {
          Threshold old = draft.book().get(Threshold.class, id);
          return draft.put(new Threshold(id, changed(old, rule), level.apply(old.level())));
        });
  }

  /** A mapping that has begun can only be given an end. The changes may be asked for again. */
  public Mapping updateMapping(
      String id, UnaryOperator<Rule> rule, UnaryOperator<Terms> terms, String user) {
    return edit(
        draft -> {
          Mapping old = liveMapping(draft, id);
          Mapping next =
              new Mapping(
                  id,
                  changed(old, rule),
                  terms.apply(old.terms()),
                  old.created(),
                  user,
                  null,
                  null);
          if (next.rule().equals(old.rule()) && next.terms().equals(old.terms())) {
            return old;
          }
          Instant now = now();
          if (!isFree(old) && !requireNonNullElse(old.start(), now).isAfter(now)) {
            refuseAllButAnEnd(old, next);
          }
          refusePast(old.terms(), next.terms(), now, "");
          return draft.put(next);
        });
  }

  /**
   * Deletes an object with its fields and rules. A dated mapping stays in the book, marked. Old
   * versions of the book keep everything.
   */
  public void delete(Class<? extends Item> kind, String id, String user) {
    edit(
        draft -> {
          Item item = kind == Mapping.class ? liveMapping(draft, id) : draft.book().get(kind, id);
          if (item instanceof Mapping it && !isFree(it)) {
            return draft.put(
                new Mapping(id, it.rule(), it.terms(), it.created(), it.updatedBy(), now(), user));
          }
          draft.remove(item);
          return item;
        });
  }

  /** Deletes a group and keeps its rules, unless one would meet an ungrouped rule in its slot. */
  public void dissolveGroup(String id) {
    edit(
        draft -> {
          Group group = draft.book().get(Group.class, id);
          draft.dissolve(group);
          return group;
        });
  }

  /** Adds or replaces an object as another system has it: with its id, and with any dates. */
  public void adopt(Item item) {
    add(item);
  }

  /** Takes out an object, if it is there, with its fields and rules. */
  public void discard(String id) {
    edit(
        draft -> {
          Optional<Item> item = draft.book().find(Item.class, id);
          item.ifPresent(
              it -> {
                if (it instanceof Group group) {
                  draft.dissolve(group);
                } else {
                  draft.remove(it);
                }
              });
          return item;
        });
  }

  private <T extends Item> T add(T item) {
    return edit(draft -> draft.put(item));
  }

  private synchronized <T> T edit(Function<Draft, T> edit) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Draft draft = new Draft(current());
      T result = edit.apply(draft);
      if (draft.changes().isEmpty() || log.append(draft.book().version(), draft.changes())) {
        return result;
      }
    }
    throw new TallywatchException(
        ErrorKind.UNAVAILABLE, "other processes keep changing the rule book; try again");
  }

  private RuleBook fold(RuleBook from, long version) {
    return from.after(log.changes(from.version(), version), version);
  }

  private boolean isFree(Mapping mapping) {
    return undatedMappings && mapping.start() == null;
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  private static Mapping liveMapping(Draft draft, String id) {
    Mapping mapping = draft.book().get(Mapping.class, id);
    if (mapping.isDeleted()) {
      throw RuleException.missing(RuleBook.noSuch(Mapping.class, id));
    }
    return mapping;
  }

  private static Rule changed(Priced old, UnaryOperator<Rule> change) {
    Rule rule = change.apply(old.rule());
    if (!rule.parent().equals(old.rule().parent())) {
      throw RuleException.invalid(
          "a rule cannot move to another service or field; delete it and create a new one");
    }
    return rule;
  }

  private static void refuseAllButAnEnd(Mapping old, Mapping next) {
    if (old.end() != null
        || !next.rule().equals(old.rule())
        || !next.terms().equals(old.terms().withDates(old.start(), next.end()))) {
      throw RuleException.invalid(
          "You are allowed to update only the attribute [end], and only once, as this rule is"
              + " already running. To change a price, end this mapping and create another that"
              + " starts then.");
    }
  }

  private static void refusePast(Terms old, Terms next, Instant now, String wayOut) {
    refusePast("start", old.start(), next.start(), now, wayOut);
    refusePast("end", old.end(), next.end(), now, wayOut);
  }

  private static void refusePast(
      String member, @Nullable Instant old, @Nullable Instant next, Instant now, String wayOut) {
    if (next != null && !next.equals(old) && next.isBefore(now)) {
      throw RuleException.invalid(
          "Cannot give a rule its %s in the past: %s is before %s%s"
              .formatted(member, next, now, wayOut));
    }
  }
}
