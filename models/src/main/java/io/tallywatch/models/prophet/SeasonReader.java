package io.tallywatch.models.prophet;

import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Scalars;
import io.tallywatch.models.prophet.Season.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gathers the seasons from the three places where a config can name them. */
final class SeasonReader {
  private static final int MAX_ORDER = 100;
  private static final int MAX_SEASONS = 50;
  private static final int DEFAULT_ORDER = 3;

  private record Cycle(double days, int order) {}

  private static final Map<String, Cycle> NAMED =
      Map.of(
          "hourly", new Cycle(1.0 / 24, 4),
          "daily", new Cycle(1, 4),
          "weekly", new Cycle(7, 3),
          "monthly", new Cycle(30.5, 5),
          "yearly", new Cycle(365.25, 10));

  private enum Calendar {
    MINUTE(1.0 / 24, 60, Shape.SMOOTH, 4),
    HOD(1, 24, Shape.SMOOTH, 4),
    DOW(7, 7, Shape.STEPPED, 3),
    MONTH(365.25, Season.MONTHS, Shape.STEPPED, 6);

    final double days;
    final int slots;
    final Shape cyclical;
    final int order;

    Calendar(double days, int slots, Shape cyclical, int order) {
      this.days = days;
      this.slots = slots;
      this.cyclical = cyclical;
      this.order = order;
    }
  }

  private final List<Season> seasons = new ArrayList<>();
  private final double priorScale;
  private final Mode mode;

  private SeasonReader(double priorScale, Mode mode) {
    this.priorScale = priorScale;
    this.mode = mode;
  }

  static List<Season> read(Parameters model, ProphetArguments arguments, Mode mode) {
    var reader = new SeasonReader(arguments.priorScale("seasonality_prior_scale", 10), mode);
    items(model, "seasonalities").forEach(reader::addCustom);
    for (String name : List.of("daily", "weekly", "yearly")) {
      reader.addBuiltIn(name, arguments);
    }
    if (model.flag("tz_aware", false)) {
      boolean cyclical = model.flag("tz_use_cyclical_encoding", false);
      items(model, "tz_seasonalities").forEach(item -> reader.addCalendar(item, cyclical));
    } else {
      model.warnIfSet("tz_seasonalities", "has no effect without tz_aware: true");
      model.warnIfSet("tz_use_cyclical_encoding", "has no effect without tz_aware: true");
    }
    return List.copyOf(reader.seasons);
  }

  private static List<Parameters> items(Parameters model, String key) {
    List<Parameters> items = model.sections(key, "name");
    if (items.size() > MAX_SEASONS) {
      throw model.error(key, "has %d items; the limit is %d".formatted(items.size(), MAX_SEASONS));
    }
    return items;
  }

  private void addCustom(Parameters item) {
    String name = item.text("name", "seasonality_" + (seasons.size() + 1));
    item.require(
        "name",
        name.matches("[A-Za-z_][A-Za-z0-9_]{0,63}"),
        "names an output, so it must be up to 64 letters, digits and underscores");
    Cycle usual = NAMED.getOrDefault(name, new Cycle(Double.NaN, DEFAULT_ORDER));
    double days = item.number("period", usual.days());
    item.require("period", !Double.isNaN(days) || item.has("name"), "is required, in days");
    int order = order(item, usual.order());
    Season season = season(item, name, days, 0, Shape.SMOOTH, order);
    if (Double.isNaN(days)) {
      item.warnIfSet("name", "has no effect: give '%s' a period, in days".formatted(name));
      return;
    }
    item.require("period", days >= 1e-5 && days <= 1e5, "must be from 0.00001 to 100000 days");
    seasons.add(season);
  }

  private void addBuiltIn(String name, ProphetArguments arguments) {
    String key = name + "_seasonality";
    Parameters holder = arguments.holding(key);
    Cycle cycle = NAMED.getOrDefault(name, new Cycle(Double.NaN, DEFAULT_ORDER));
    boolean automatic = holder.text(key, "auto").equalsIgnoreCase("auto");
    int order =
        automatic
            ? cycle.order()
            : holder.value(key, text -> switchOrOrder(text, cycle.order())).orElseThrow();
    if (order == 0) {
      return;
    }
    if (seasons.stream().noneMatch(season -> season.name().equals(name))) {
      seasons.add(
          new Season(name, cycle.days(), 0, Shape.SMOOTH, order, priorScale, mode, automatic));
    } else if (!automatic) {
      holder.warnIfSet(key, "has no effect: seasonalities has its own '%s'".formatted(name));
    }
  }

  private static int switchOrOrder(String text, int usual) {
    try {
      int order = text.matches("\\d+") ? Scalars.integer(text) : Scalars.flag(text) ? usual : 0;
      if (order > MAX_ORDER) {
        throw new IllegalArgumentException();
      }
      return order;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "must be auto, true, false or a Fourier order up to %d, got %s"
              .formatted(MAX_ORDER, text),
          e);
    }
  }

  private void addCalendar(Parameters item, boolean cyclical) {
    item.require("name", item.has("name"), "is required: minute, hod, dow or month");
    Calendar unit = item.choice("name", Calendar.HOD);
    item.warnIfSet("period", "has no effect: the calendar sets it");
    Shape shape = cyclical || item.has("fourier_order") ? unit.cyclical : Shape.LEVELS;
    String name = unit.name().toLowerCase(Locale.ROOT);
    seasons.add(season(item, name, unit.days, unit.slots, shape, order(item, unit.order)));
  }

  private static int order(Parameters item, int fallback) {
    int order = item.integer("fourier_order", fallback);
    item.require(
        "fourier_order", order >= 1 && order <= MAX_ORDER, "must be from 1 to " + MAX_ORDER);
    return order;
  }

  private Season season(
      Parameters item, String name, double days, int slots, Shape shape, int order) {
    double scale = ProphetArguments.priorScale(item, "prior_scale", priorScale);
    return new Season(name, days, slots, shape, order, scale, item.choice("mode", mode), false);
  }
}
