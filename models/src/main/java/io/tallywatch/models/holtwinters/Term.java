package io.tallywatch.models.holtwinters;

import java.util.Locale;

/** How a trend or a season acts on the level. */
enum Term {
  NONE,
  ADD,
  MUL;

  static Term parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "none" -> NONE;
      case "add", "additive" -> ADD;
      case "mul", "multiplicative" -> MUL;
      default ->
          throw new IllegalArgumentException("must be add, mul or none, got '%s'".formatted(text));
    };
  }

  double apply(double level, double effect) {
    return this == MUL ? level * effect : level + effect;
  }

  double remove(double value, double part) {
    return this == MUL ? value / part : value - part;
  }

  /** The effect of {@code steps} steps. */
  double repeat(double effect, double steps) {
    if (steps == 1) {
      return effect;
    }
    return this == MUL ? Math.pow(effect, steps) : effect * steps;
  }

  double neutral() {
    return this == MUL ? 1 : 0;
  }
}
