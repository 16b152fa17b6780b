package io.tallywatch.app.init;

/**
 * One query that is worth watching.
 *
 * @param metric must exist for the query to be tried
 * @param expr with {@code WINDOW} for the range of a rate
 * @param side the value of {@code detection_direction}
 * @param least the value of {@code min_dev_from_expected}, in the unit that {@code about} names
 */
record Recipe(String alias, String about, String metric, String expr, String side, String least) {
  static Recipe above(String alias, String about, String metric, String expr, String least) {
    return new Recipe(alias, about, metric, expr, "above_expected", least);
  }

  static Recipe both(String alias, String about, String metric, String expr, String least) {
    return new Recipe(alias, about, metric, expr, "both", least);
  }

  Recipe over(String window) {
    return new Recipe(
        alias, about, metric, expr.replace("[WINDOW]", "[" + window + "]"), side, least);
  }
}
