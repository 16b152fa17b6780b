package io.tallywatch.app.cloudkitty.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallywatch.app.wire.Call;
import io.tallywatch.app.wire.Fields;
import io.tallywatch.rating.internal.decimal.Digits;
import io.tallywatch.rating.internal.pricing.RuleBook;
import io.tallywatch.rating.internal.pricing.Rules;
import io.tallywatch.rating.internal.pricing.Threshold;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Hashmap's thresholds. */
final class ThresholdRoutes extends PricedRoutes<Threshold> {
  private static final String LEVEL = "level";

  ThresholdRoutes(Rules rules) {
    super(rules, Threshold.class, "threshold", List.of(LEVEL));
  }

  @Override
  Stream<Threshold> select(Call call, RuleBook book) {
    return matching(listQuery(call, List.of()), book);
  }

  @Override
  Threshold create(Call call) throws IOException {
    call.query();
    Fields body = body(call);
    return rules.addThreshold(
        newRule(body), body.decimal(LEVEL).orElseThrow(() -> body.missing(LEVEL)));
  }

  @Override
  void update(String id, Fields body, String user) {
    rules.updateThreshold(id, old -> changed(old, body), body.decimal(LEVEL)::orElse);
  }

  @Override
  void describe(Threshold threshold, RuleBook book, ObjectNode json) {
    json.put(LEVEL, Digits.LEVEL.padded(threshold.level()).toPlainString());
    describeRule(threshold.rule(), book, json);
  }
}
