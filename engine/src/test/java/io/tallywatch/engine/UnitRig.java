package io.tallywatch.engine;

import static io.tallywatch.engine.Fixtures.range;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** One unit between a source and a recording sink, driven by hand. Times are in minutes. */
final class UnitRig implements Workbench.Troubles {
  static final Schedule ANY_SCHEDULE = Schedule.replay(range(0, 0));

  final RecordingSink sink = new RecordingSink();
  final List<String> refusals = new ArrayList<>();
  final JobMeter meter = new JobMeter("s", List.of("q"));
  final Unit unit;
  private final Source source;
  private final SeriesShard shard;
  private final SeriesBudget budget;
  private Outbox outbox;
  private Executor helpers = Runnable::run;

  UnitRig(Watch watch, Source source) {
    this(watch, source, SeriesShard.ALL, new SeriesBudget(0));
  }

  UnitRig(Watch watch, Source source, Executor helpers) {
    this(watch, source);
    this.helpers = helpers;
  }

  UnitRig(Watch watch, Source source, SeriesShard shard, SeriesBudget budget) {
    this.source = source;
    this.shard = shard;
    this.budget = budget;
    outbox = outbox(MetricFormat.DEFAULT);
    unit = Unit.of(watch, Outputs.select(watch.model(), watch.outputs()), bench());
  }

  private Outbox outbox(MetricFormat format) {
    return new Outbox(sink, format, meter, new Complaints("test", meter, Clock.systemUTC()));
  }

  private Workbench bench() {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    return new Workbench(
        outbox, this, work -> helpers.execute(work), temporary, () -> {}, shard, budget);
  }

  UnitRig fit(long from, long to) {
    feed(unit.fit(range(from, to)), range(from, to));
    return this;
  }

  UnitRig score(long from, long to) {
    outbox.flush();
    feed(unit.score(range(from, to)), range(from, to));
    outbox.flush();
    return this;
  }

  UnitRig scoreStepByStep(long from, long to) {
    Fixtures.each(from, to).forEach(minute -> score(minute, minute));
    return this;
  }

  private void feed(Unit.Pass pass, TimeRange range) {
    try (pass) {
      for (Input input : unit.inputs()) {
        source.read(input.query(), range, piece -> pass.accept(input, piece));
      }
      pass.finish();
    }
  }

  UnitRig rebind(Watch next, MetricFormat format) {
    outbox = outbox(format);
    unit.rebind(next, Outputs.select(next.model(), next.outputs()), bench());
    return this;
  }

  byte[] save() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    unit.save(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  /** Returns how many bytes were left unread. */
  int restore(byte[] state) throws IOException {
    ByteArrayInputStream bytes = new ByteArrayInputStream(state);
    unit.restore(new DataInputStream(bytes));
    return bytes.available();
  }

  @Override
  public void modelFailed(Watch watch, Labels series, RuntimeException cause) {
    throw new AssertionError(cause);
  }

  @Override
  public void skipped(Watch watch, Labels series, String why) {}

  @Override
  public void refused(Watch watch, Labels series, String why) {
    refusals.add(series.get("host") + " " + why);
  }
}
