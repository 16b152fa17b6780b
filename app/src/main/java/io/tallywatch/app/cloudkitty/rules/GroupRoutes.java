package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.rating.internal.pricing.Group;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hashmap's groups. */
final class GroupRoutes extends ItemRoutes<Group> {
  private static final String RECURSIVE = "recursive";

  GroupRoutes(Rules rules) {
    super(rules, Group.class, "group");
  }

  @Override
  Group create(Call call) throws IOException {
    return rules.addGroup(postedName(call));
  }

  @Override
  void describe(Group group, RuleBook book, ObjectNode json) {
    json.put("name", group.name());
  }

  @Override
  void delete(Call call, @Nullable String pathId) throws IOException {
    Fields query = call.query(idMember, RECURSIVE);
    Fields body = call.body(idMember, RECURSIVE);
    String id = id(pathId, query, body);
    if (body.flag(RECURSIVE).or(() -> query.flag(RECURSIVE)).orElse(false)) {
      rules.delete(kind, id, call.caller().userId());
    } else {
      rules.dissolveGroup(id);
    }
  }
}
