package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.internal.decimal.Digits;
import io.tallywatch.rating.internal.pricing.Field;
import io.tallywatch.rating.internal.pricing.Group;
import io.tallywatch.rating.internal.pricing.Item;
import io.tallywatch.rating.internal.pricing.Priced;
import io.tallywatch.rating.internal.pricing.Rule;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Service;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What the routes of mappings and of thresholds have in common. */
abstract class PricedRoutes<T extends Priced> extends ItemRoutes<T> {
  private static final String SERVICE = "service_id";
  private static final String FIELD = "field_id";
  private static final String GROUP = "group_id";
  private static final String TENANT = "tenant_id";

  private final String[] members;

  /**
   * @param ownMembers those of an object that are not its id or its {@link Rule}'s
   */
  PricedRoutes(Rules rules, Class<T> kind, String singular, List<String> ownMembers) {
    super(rules, kind, singular);
    members = join(ownMembers, idMember, "type", "cost", SERVICE, FIELD, GROUP, TENANT);
  }

  abstract void update(String id, Fields body, String user);

  @Override
  final void addTo(Router router) {
    super.addTo(router);
    router.get(HASHMAP + plural + "/group", Guarded.config(this::group));
    router.get(HASHMAP + "groups/" + plural, Guarded.config(this::ofGroup));
    addByPathOrBody(
        router::put,
        (call, pathId) -> {
          Fields body = body(call);
          update(id(pathId, call.query(idMember), body), body, call.caller().userId());
          call.header("Location", call.url()).reply(302);
        });
  }

  final Fields body(Call call) throws IOException {
    return call.body(members);
  }

  static Fields listQuery(Call call, List<String> ownParameters) {
    return call.query(
        join(ownParameters, SERVICE, FIELD, GROUP, "no_group", TENANT, "filter_tenant"));
  }

  /** Those that fit the parameters which both kinds take, deleted ones included. */
  final Stream<T> matching(Fields query, RuleBook book) {
    Optional<String> parent = query.given(SERVICE).or(() -> query.given(FIELD));
    String group = query.given(GROUP).orElse(null);
    String tenant = query.given(TENANT).orElse(null);
    boolean byGroup = query.flag("no_group").orElse(false) || group != null;
    boolean byTenant = query.flag("filter_tenant").orElse(false);
    return book.all(kind)
        .filter(it -> parent.map(it.rule().parent()::equals).orElse(true))
        .filter(it -> !byGroup || Objects.equals(it.rule().group(), group))
        .filter(it -> !byTenant || Objects.equals(it.rule().tenant(), tenant));
  }

  final Rule newRule(Fields body) {
    Optional<String> service = body.given(SERVICE);
    Optional<String> field = body.given(FIELD);
    if (service.isPresent() == field.isPresent()) {
      throw new ApiException(400, "give exactly one of service_id and field_id");
    }
    String parent = service.or(() -> field).orElseThrow();
    Class<? extends Item> parentKind = service.isPresent() ? Service.class : Field.class;
    rules.current().require(parentKind, parent);
    return changed(
        Rule.flat(parent, body.decimal("cost").orElseThrow(() -> body.missing("cost"))), body);
  }

  /** As in CloudKitty, a null {@code tenant_id} takes the tenant away and a null group does not. */
  static Rule changed(Rule old, Fields body) {
    return new Rule(
        body.given(SERVICE).or(() -> body.given(FIELD)).orElse(old.parent()),
        body.text("type").map(Rule.Type::parse).orElse(old.type()),
        body.decimal("cost").orElse(old.cost()),
        body.given(GROUP).orElse(old.group()),
        body.names().contains(TENANT) ? body.given(TENANT).orElse(null) : old.tenant());
  }

  static void describeRule(Rule rule, RuleBook book, ObjectNode json) {
    boolean ofField = book.find(Field.class, rule.parent()).isPresent();
    json.put("type", rule.type().toString())
        .put("cost", Digits.COST.padded(rule.cost()).toPlainString())
        .put(SERVICE, ofField ? null : rule.parent())
        .put(FIELD, ofField ? rule.parent() : null)
        .put(GROUP, rule.group())
        .put(TENANT, rule.tenant());
  }

  private void group(Call call) throws IOException {
    RuleBook book = rules.current();
    T item = book.get(kind, call.query(idMember).requiredText(idMember));
    String group = item.rule().group();
    if (group == null) {
      throw new ApiException(
          404, "%s has no group (UUID: %s)".formatted(kind.getSimpleName(), item.id()));
    }
    call.reply(200, new GroupRoutes(rules).json(book.get(Group.class, group), book));
  }

  private void ofGroup(Call call) throws IOException {
    String group = call.query(GROUP).requiredText(GROUP);
    RuleBook book = rules.current();
    replyWith(
        call,
        book,
        book.all(kind).filter(it -> group.equals(it.rule().group()) && !it.isDeleted()));
  }

  private static String[] join(List<String> own, String... common) {
    return Stream.concat(Stream.of(common), own.stream()).toArray(String[]::new);
  }
}
