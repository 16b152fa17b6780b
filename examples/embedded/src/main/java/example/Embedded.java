package example;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.core.Labels;
import io.tallywatch.engine.Engine;
import io.tallywatch.engine.Observer;
import io.tallywatch.engine.Scorer;
import io.tallywatch.engine.Stage;
import io.tallywatch.engine.Tally;
import io.tallywatch.ledger.Ledgers;
import io.tallywatch.models.Context;
import io.tallywatch.models.Models;
import io.tallywatch.rating.ledger.Grouping;
import io.tallywatch.rating.ledger.Ledger;
import io.tallywatch.rating.ledger.Selection;
import io.tallywatch.rating.ledger.Total;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** tallywatch inside another program. Arguments: a server's URL, and a folder for the state. */
public final class Embedded implements Observer {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter stages =
      Counter.builder().name("shop_stages_total").labelNames("kind").register(registry);
  private final Config config;
  private final Path state;

  private Embedded(Config config, Path state) {
    this.config = config;
    this.state = state;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Config config =
        new ConfigLoader(Map.of("URL", args[0]), Models.load())
            .load(ConfigFiles.read(List.of(Path.of("tallywatch.yaml"))));
    Embedded program = new Embedded(config, Path.of(args[1]));

    program.detect();
    // The second engine resumes from the first one's checkpoint, so it fits nothing.
    program.detect();
    program.rate();
    push();
    PrometheusTextFormatWriter.create().write(System.out, program.registry.scrape());
  }

  @Override
  public Span begin(Stage stage) {
    return outcome -> stages.labelValues(stage.kind().name()).inc();
  }

  private void detect() throws InterruptedException {
    try (Engine engine =
        config
            .engine(config.openSource(), config.openSink())
            .checkpoints(state.resolve("checkpoints"))
            .observer(this)
            .build()) {
      engine.start();
      while (engine.status().get(0).valuesWritten() == 0) {
        engine.await(Duration.ofMillis(100));
      }
      System.out.println("scored up to " + engine.status().get(0).watermark());
    }
  }

  private void rate() {
    Instant to = Instant.now().truncatedTo(ChronoUnit.MINUTES);
    Instant from = to.minus(Duration.ofMinutes(10));
    try (Ledger ledger = Ledgers.open(state.resolve("ledger.db"));
        Tally tally = config.rating().orElseThrow().tally(ledger).observer(this).build()) {
      tally.rate(from, to).failures().forEach(System.err::println);
      for (Total total : ledger.summarize(Selection.of(from, to), List.of(Grouping.Column.SCOPE))) {
        System.out.println(total.key().get(0) + " owes " + total.price().toPlainString());
      }
    }
  }

  private static void push() throws InterruptedException {
    Scorer scorer =
        new Scorer(Models.load().create("mad_online", Map.of()), Context.of(Duration.ofSeconds(1)));
    List<Thread> threads =
        IntStream.range(0, 4).mapToObj(till -> new Thread(() -> ring(scorer, till))).toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Each till has one sale that stands out. */
  private static void ring(Scorer scorer, int till) {
    Labels labels = Labels.of("till", Integer.toString(till));
    for (int second = 0; second < 10_000; second++) {
      double sale = second == 5_000 + till ? 900 : 20 + second % 7;
      if (scorer.push(labels, Instant.ofEpochSecond(second), sale).score() > 5) {
        System.out.println(labels + " is anomalous at second " + second);
      }
    }
  }
}
