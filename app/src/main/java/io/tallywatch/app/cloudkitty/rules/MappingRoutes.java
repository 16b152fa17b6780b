package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.rating.internal.pricing.Mapping;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Terms;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hashmap's mappings. */
final class MappingRoutes extends PricedRoutes<Mapping> {
  private static final String START = "start";
  private static final String END = "end";
  private static final String DESCRIPTION = "description";

  // A client sends the read-only members back with the rest.
  private static final List<String> MEMBERS =
      List.of(
          "value",
          "name",
          DESCRIPTION,
          START,
          END,
          "created_at",
          "deleted",
          "created_by",
          "updated_by",
          "deleted_by");
  private static final List<String> PARAMETERS =
      List.of(
          "deleted",
          "is_active",
          START,
          END,
          DESCRIPTION,
          "created_by",
          "updated_by",
          "deleted_by");

  private final WallTime wallTime;
  private final Clock clock;

  MappingRoutes(Rules rules, WallTime wallTime, Clock clock) {
    super(rules, Mapping.class, "mapping", MEMBERS);
    this.wallTime = wallTime;
    this.clock = clock;
  }

  @Override
  Stream<Mapping> select(Call call, RuleBook book) {
    Fields query = listQuery(call, PARAMETERS);
    boolean deletedToo = query.flag("deleted").orElse(false);
    boolean activeOnly = query.flag("is_active").orElse(false);
    Instant now = clock.instant();
    return matching(query, book)
        .filter(it -> deletedToo || !it.isDeleted())
        .filter(it -> !activeOnly || it.isInEffect(now))
        .filter(
            where(Mapping::start, wallTime.read(query, START), (at, from) -> !at.isBefore(from)))
        .filter(where(Mapping::end, wallTime.read(query, END), Instant::isBefore))
        .filter(where(it -> it.terms().description(), query.given(DESCRIPTION), String::contains))
        .filter(where(it -> it.terms().author(), query.given("created_by"), String::equals))
        .filter(where(Mapping::updatedBy, query.given("updated_by"), String::equals))
        .filter(where(Mapping::deletedBy, query.given("deleted_by"), String::equals));
  }

  @Override
  Mapping create(Call call) throws IOException {
    boolean force = call.query("force").flag("force").orElse(false);
    Fields body = body(call);
    Terms blank = new Terms(null, null, null, null, null, call.caller().userId());
    return rules.addMapping(newRule(body), changedTerms(blank, body), force);
  }

  @Override
  void update(String id, Fields body, String user) {
    rules.updateMapping(id, old -> changed(old, body), old -> changedTerms(old, body), user);
  }

  @Override
  void describe(Mapping mapping, RuleBook book, ObjectNode json) {
    Terms terms = mapping.terms();
    describeRule(mapping.rule(), book, json.put("value", terms.value()));
    json.put("created_at", wallTime.write(mapping.created()))
        .put(START, wallTime.write(terms.start()))
        .put(END, wallTime.write(terms.end()))
        .put("name", terms.name())
        .put(DESCRIPTION, terms.description())
        .put("deleted", wallTime.write(mapping.deleted()))
        .put("created_by", terms.author())
        .put("updated_by", mapping.updatedBy())
        .put("deleted_by", mapping.deletedBy());
  }

  private Terms changedTerms(Terms old, Fields body) {
    return new Terms(
        body.text("value").orElse(old.value()),
        body.given("name").orElse(old.name()),
        body.text(DESCRIPTION).orElse(old.description()),
        wallTime.changed(old.start(), body, START, LocalTime.MIDNIGHT),
        wallTime.changed(old.end(), body, END, LocalTime.of(23, 59, 59)),
        old.author());
  }

  /** Passes all if nothing is wanted, and otherwise none that lacks the member. */
  private static <V> Predicate<Mapping> where(
      Function<Mapping, @Nullable V> member, Optional<V> wanted, BiPredicate<V, V> fits) {
    return mapping -> {
      V value = member.apply(mapping);
      return wanted.isEmpty() || (value != null && fits.test(value, wanted.get()));
    };
  }
}
