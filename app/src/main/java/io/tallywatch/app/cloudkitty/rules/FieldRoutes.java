package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.rating.internal.pricing.Field;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import java.io.IOException;
import java.util.stream.Stream;

/** Hashmap's fields. */
final class FieldRoutes extends ItemRoutes<Field> {
  FieldRoutes(Rules rules) {
    super(rules, Field.class, "field");
  }

  @Override
  Stream<Field> select(Call call, RuleBook book) {
    String service = call.query("service_id").requiredText("service_id");
    return book.all(kind).filter(field -> field.service().equals(service));
  }

  @Override
  Field create(Call call) throws IOException {
    call.query();
    Fields body = call.body(idMember, "name", "service_id");
    return rules.addField(body.requiredText("service_id"), body.requiredText("name"));
  }

  @Override
  void describe(Field field, RuleBook book, ObjectNode json) {
    json.put("name", field.name()).put("service_id", field.service());
  }
}
