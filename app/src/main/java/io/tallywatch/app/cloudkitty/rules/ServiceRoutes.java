package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Service;
import java.io.IOException;

/** Hashmap's services. */
final class ServiceRoutes extends ItemRoutes<Service> {
  ServiceRoutes(Rules rules) {
    super(rules, Service.class, "service");
  }

  @Override
  Service create(Call call) throws IOException {
    return rules.addService(postedName(call));
  }

  @Override
  void describe(Service service, RuleBook book, ObjectNode json) {
    json.put("name", service.name());
  }
}
