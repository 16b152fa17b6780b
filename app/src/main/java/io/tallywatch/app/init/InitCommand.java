package io.tallywatch.app.init;

import io.tallywatch.app.detect.ServerLogin;
import io.tallywatch.config.Config;
import io.tallywatch.config.ConfigFiles;
import io.tallywatch.config.ConfigLoader;
import io.tallywatch.console.Console;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Progress;
import io.tallywatch.console.Table;
import io.tallywatch.console.Words;
import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.models.Models;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** From a URL to a setup that runs. */
@Command(
    name = "init",
    header = "Write a config, alert rules and a dashboard for what a server holds.",
    description =
        "It replays recent history to say how often they would have paged, and writes nothing to the server.",
    sortOptions = false)
public final class InitCommand implements Callable<Integer> {
  private static final int LISTED_PAGES = 10;

  @Option(names = "--url", paramLabel = "URL", description = "A VictoriaMetrics or Prometheus.")
  @Nullable String url;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the files go. Default: tallywatch-setup.")
  Path out = Path.of("tallywatch-setup");

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      description = "How much history to replay, up to 90d; 0s for none. Default: 7d.")
  Duration since = Duration.ofDays(7);

  @Option(
      names = "--write-url",
      paramLabel = "URL",
      description = "Where scores go, if not to --url: a vminsert, or a receiver of remote write.")
  @Nullable String writeUrl;

  @Option(
      names = "--ui-url",
      paramLabel = "URL",
      description =
          "Where people reach tallywatch, for the link in a page. Default: http://localhost:8490.")
  String uiUrl = "http://localhost:8490";

  @Mixin ServerLogin login = new ServerLogin();

  private final Console console;

  public InitCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (url == null) {
      throw Failures.usage("init needs --url, such as --url http://localhost:8428");
    }
    if (since.toDays() > 90 || !uiUrl.matches("https?://[\\w.:/\\[\\]~-]+")) {
      throw Failures.usage(
          since.toDays() > 90
              ? "--since must be 90d or less"
              : "--ui-url must be such as https://tallywatch.example.com");
    }
    StarterFolder folder = new StarterFolder(out);
    Connection connection = login.connection(url, console);
    List<Survey.Found> queries;
    String writer;
    try (Survey survey = new Survey(connection)) {
      queries = survey.queries(console::note);
      writer = survey.writer();
    }
    if (queries.isEmpty()) {
      throw new TallywatchException(
          ErrorKind.BAD_QUERY,
          connection
              + " has no current series of node exporter, Kubernetes, HTTP servers or DCGM; try a query of your own with 'tallywatch detect --url'");
    }
    Connection reader = folder.withSecretInFile(connection);
    Connection target = target(reader, writer);
    String writerClass = target != null && writer.equals("scrape") ? "prometheus" : writer;
    Set<String> names =
        folder.write(
            ConfigText.of(queries, reader, writerClass, target),
            target == null,
            uiUrl.replaceFirst("/+$", ""));
    Config config =
        new ConfigLoader(console.environment(), Models.load())
            .load(ConfigFiles.read(List.of(out.resolve(StarterFolder.CONFIG))));
    describe(queries, config, names);
    try {
      if (since.toMinutes() > 0) {
        rehearse(config);
      }
    } catch (TallywatchException e) {
      console.error("the files are written, but the replay failed: " + e.getMessage());
      return Failures.FAILED;
    } finally {
      advise(target == null);
    }
    return 0;
  }

  /** Null if the server can only scrape the scores. */
  private @Nullable Connection target(Connection reader, String writer) {
    if (writeUrl != null) {
      Connection given = Connection.to(writeUrl);
      if (!HttpUrl.get(writeUrl).username().isEmpty()) {
        throw Failures.usage("--write-url takes no password; it shares the credentials of --url");
      }
      return new Connection(
          given.url(), reader.tenant(), reader.auth(), reader.tls(), reader.timeout());
    }
    if (writer.equals("vm")
        && (reader.tenant() != null || reader.url().getPath().contains("/select/"))) {
      console.warning(
          "a cluster takes scores at vminsert; unless --url is a proxy for both, give --write-url");
    }
    return writer.equals("scrape") ? null : reader;
  }

  private void describe(List<Survey.Found> queries, Config config, Set<String> names) {
    PrintWriter text = console.out();
    Table table = new Table("QUERY", "SERIES", "WATCHES");
    table.alignRight(1);
    queries.forEach(
        one -> table.add(one.recipe().alias(), Long.toString(one.series()), one.recipe().about()));
    table.print(text);
    long series = queries.stream().mapToLong(Survey.Found::series).sum();
    text.println();
    text.println("Wrote %s to %s.".formatted(String.join(", ", names), out));
    text.println(
        "It will watch %s, and write %s each minute."
            .formatted(
                Words.count(series, "series", "series"),
                Words.count(
                    series * config.watches().get(0).writtenOutputs().size(), "series", "series")));
  }

  private void rehearse(Config config) throws InterruptedException {
    Pager pager;
    try (Progress progress = new Progress(console, "replaying")) {
      pager = Rehearsal.run(config, since, progress::set);
    }
    if (pager.scored().toHours() < 3) {
      console
          .out()
          .println(
              "The server has too little history to replay. Scores stay 0 for the first 3 hours.");
      return;
    }
    List<Pager.Page> pages = pager.pages();
    console
        .out()
        .println(
            "Over the last %s, it would have sent %s%s"
                .formatted(
                    Words.duration(pager.scored().toMillis()),
                    Words.count(pages.size(), "page"),
                    pages.isEmpty() ? "." : pages.size() > LISTED_PAGES ? ", lately:" : ":"));
    pages
        .subList(Math.max(0, pages.size() - LISTED_PAGES), pages.size())
        .forEach(
            page ->
                console
                    .out()
                    .println(
                        "  %s UTC  %s"
                            .formatted(
                                Words.time(page.time(), ZoneOffset.UTC),
                                Words.oneLine(page.about()))));
    if (pager.scored().plusHours(1).compareTo(since) < 0) {
      console.note(
          "that is all the history that the server has; a model pages more until it has seen a week");
    }
  }

  private void advise(boolean scraped) {
    PrintWriter text = console.out();
    text.println();
    text.println("Next:");
    text.println(
        "  tallywatch run %s --data-dir %s"
            .formatted(out.resolve(StarterFolder.CONFIG), out.resolve("data")));
    if (scraped) {
      text.println(
          "  Add the job in %s to Prometheus, since it takes no remote write."
              .formatted(StarterFolder.SCRAPE));
    }
    text.println(
        "  Give %s to Prometheus or vmalert, and put your pager into alertmanager.yaml."
            .formatted(StarterFolder.RULES));
  }
}
