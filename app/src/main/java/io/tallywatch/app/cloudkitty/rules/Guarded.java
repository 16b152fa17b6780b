package io.tallywatch.app.cloudkitty.rules;

import io.tallywatch.app.wire.ApiException;
import io.tallywatch.app.wire.Router;
import io.tallywatch.rating.internal.pricing.RuleException;

/** Puts a policy rule before a handler, and gives the rule book's refusals their statuses. */
final class Guarded {
  private Guarded() {}

  /** CloudKitty has one rule for reading and for changing what a module is set up with. */
  static Router.Handler config(Router.Handler handler) {
    return by("rating:module_config", handler);
  }

  static Router.Handler by(String policyRule, Router.Handler handler) {
    return call -> {
      call.require(policyRule);
      try {
        handler.handle(call);
      } catch (RuleException e) {
        int status =
            switch (e.reason()) {
              case INVALID -> 400;
              case MISSING -> 404;
              case CONFLICT -> 409;
            };
        throw new ApiException(status, e.getMessage());
      }
    };
  }
}
