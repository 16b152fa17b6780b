package io.tallywatch.config;

import static io.tallywatch.config.Configs.BASE;
import static io.tallywatch.config.Configs.load;
import static io.tallywatch.config.Configs.loadOver;
import static io.tallywatch.config.Configs.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          reader: 5 | reader must be a map
          reader: {class: synthetic_vm} | reader.class 'synthetic_vm' is not supported
          reader: {class: vlogs, tenant_id: multitenant} | reader.tenant_id must be ACCOUNT or
          reader: {class: vlogs, extra_filters: [a]} | reader.extra_filters does not go with vlogs
          reader: {class: synthetic_vm} | reader.class 'synthetic_vm' is not supported
          reader: {class: promethus} | reader.class 'promethus' is unknown; did you mean 'prometheus'?
          reader: {datasource_url: 'localhost:8428'} | reader.datasource_url is wrong: the URL must be http
          reader: {datasource_url: %{URL}} | (it has %{URL}, which is not set
          reader: {sampling_period: null} | reader.sampling_period is missing
          reader: {sampling_period: 0s} | reader.sampling_period must be above 0
          reader: {tenant_id: a} | reader.tenant_id must be ACCOUNT
          reader: {fetch_timeout: 1y} | reader.fetch_timeout is wrong
          reader: {tls_key_file: k} | reader.tls_key_file needs tls_cert_file
          reader: {tz: Europe/Berln} | did you mean 'Europe/Berlin'?
          reader: {offset: soon} | reader.offset must be a duration
          reader: {data_range: [1, 0]} | reader.data_range must be [low, high] with low <= high
          reader: {extra_filters: [{a="b"}]} | reader.extra_filters needs quotes
          reader: {queries: {up: {tenant_id: 1}}} | reader.queries.up.tenant_id needs reader.tenant_id
          reader: {queries: {up: {data_range: [1]}}} | reader.queries.up.data_range must be [low, high]
          reader: {queries: {up: {min_dev_from_expected: -1}}} | reader.queries.up.min_dev_from_expected must be 0 or more
          reader: {queries: {b: {exp: up}}} | reader.queries.b.expr is missing; add it, such as node_load1 (is 'exp' at 2.yaml:1 a misspelling
          schedulers: {s: {infer_every: 5ms}} | schedulers.s.infer_every must be 1s or more
          schedulers: {s: {start_from: '25:00'}} | schedulers.s.start_from must be a time
          schedulers: {b: {clas: oneoff}} | is 'clas' at 2.yaml:1 a misspelling of 'class'?
          schedulers: {b: {class: backtesting, from_s: 9, to_s: 1}} | schedulers.b.to_s must be after from_s
          schedulers: {b: {class: backtesting, from_s: 1746666000000}} | schedulers.b.from_s must be Unix seconds
          schedulers: {b: {class: backtesting, from_s: 0, from_iso: 0001-01-01}} | schedulers.b.from_iso is missing
          models: {m: {class: zscore_onlin}} | models.m.class 'zscore_onlin' is not a known model
          schedulers: {b: {from_s: 1, infer_every: 1m, fit_window: 1d}} | schedulers.b.class is missing
          models: {m: {class: custom}} | models.m.class 'custom' is Python code
          models: {m: {class: my.own.Model}} | models.m.class 'my.own.Model' is in no plugin
          models: {m: {class: model.arima.ArimaModel}} | 'model.arima.ArimaModel' was removed
          models: {m: {z_threshold: high}} | models.m.z_threshold must be a number
          models: {m: {scale: [1, 2, 3]}} | models.m.scale must be one number, or two
          models: {m: {queries: [upp]}} | models.m.queries names 'upp', which is not defined; did you mean 'up'?
          models: {m: {schedulers: [t]}} | models.m.schedulers names 't', which is not defined
          models: {m: {provide_series: [yhatt]}} | models.m.provide_series names 'yhatt'
          writer: {class: file} | writer.path is missing
          writer: {metric_format: {__name__: x}} | writer.metric_format.__name__ must contain $VAR
          server: {port: 70000} | server.port must be from 0 to 65535
          server: {addr: 'localhost:80'} | server.addr must be a host name
          server: {path_prefix: /a/../b} | server.path_prefix must be a path
          server: {access_token: ''} | server.access_token is empty
          server: {access_token: %{TOKEN}} | server.access_token must be a secret
          settings: {n_workers: -2} | settings.n_workers must be -1 or more
          settings: {logger_levels: {root: loud}} | settings.logger_levels.root must be debug
          preset: nodes:v1.0 | preset must be default, node-exporter or ui
          """)
  void anErrorNamesFileLineAndKey(String overlay, String expected) {
    assertThat(refusal(BASE, overlay)).startsWith("2.yaml:1: ").contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          setings: {} | setings is unknown and has no effect; did you mean 'settings'?
          reader: {tennant_id: 1} | reader.tennant_id is unknown and has no effect; did you mean 'tenant_id'?
          reader: {queries: {up: {setp: 1m}}} | reader.queries.up.setp is unknown and has no effect; did you mean 'step'?
          models: {m: {z_treshold: 1}} | models.m.z_treshold is unknown and has no effect; did you mean 'z_threshold'?
          schedulers: {s: {fit_evry: 1h}} | schedulers.s.fit_evry is unknown and has no effect; did you mean 'fit_every'?
          schedulers: {s: {n_jobs: 2}} | schedulers.s.n_jobs has no effect with class periodic
          reader: {health_path: health} | reader.health_path has no effect
          reader: {decimal: comma} | reader.decimal has no effect with class vm
          reader: {password: p} | reader.password has no effect without user
          reader: {user: u, bearer_token: t} | reader.user has no effect beside bearer_token
          reader: {offset: 1m, queries: {b: {expr: b}}} | reader.offset has no effect on a periodic
          reader: {queries: {up: up}} | reader.queries.up is in the old form
          reader: {query_from_last_seen_timestamp: false, query_last_seen_max_lookback: 1h} | reader.query_last_seen_max_lookback has no effect
          ~reader: {tenant_id: multitenant}~ | writer.tenant_id is not multitenant
          writer: {tenant_id: multitenant} | writer.tenant_id is multitenant, but
          writer: {class: prometheus, compression: gzip} | writer.compression has no effect with class prometheus
          writer: {metric_format: {preset: x}} | writer.metric_format.preset has no effect
          {writer: {metric_format: {a: b}}, reader: {queries: {b: {expr: b}}}} | writer.metric_format has no $QUERY_KEY
          {models: {m: {queries: [up]}}, reader: {queries: {b: {expr: b}}}} | reader.queries.b is used by no model
          {models: {m: {schedulers: [s]}}, schedulers: {t: {infer_every: 1m, fit_window: 1h}}} | schedulers.t is used by no model
          models: {n: {queries: []}} | models.n.queries is empty, so the model never runs
          models: {n: {schedulers: null}} | models.n.schedulers is empty, so the model never runs
          models: {m: {groupby: [host]}} | models.m.groupby has no effect
          model: {class: zscore_online} | model has no effect beside models
          schedulers: {b: {class: backtesting, from: 1, to: 9, fit_window: 1s, fit_every: 1s, exact: false}} | schedulers.b.exact false has no effect
          schedulers: {b: {class: oneoff, fit_start_s: 1, fit_end_s: 5, infer_start_s: 3, infer_end_s: 9}} | schedulers.b.fit_end_s reaches into the infer range
          settings: {logger_levels: {raeder: info}} | settings.logger_levels.raeder names no logger; did you mean 'reader'?
          server: {ui_default_state: "#/?g0.expr=up&g0.tab=0"} | server.ui_default_state has parameters with no effect: g0.tab
          """)
  void whatHasNoEffectIsReportedOnce(String overlay, String expected) {
    assertThat(loadOver(overlay).warnings())
        .singleElement()
        .satisfies(warning -> assertThat(warning.message()).startsWith(expected));
  }

  @Test
  void harmlessKeysGiveNotesOnly() {
    Config config =
        loadOver(
            """
            settings: {native_threads_per_worker: 1, restore_state: false}
            reader: {series_processing_batch_size: 8, processing_timeout: 1m, tenant_id: ''}
            schedulers:
              b: {class: backtesting, from: 1, to: 9, fit_window: 1s, fit_every: 1s, exact: true, n_jobs: 2}
            """);

    assertThat(config.warnings()).isEmpty();
    assertThat(config.notes())
        .extracting(note -> note.message().substring(0, note.message().indexOf(' ')))
        .containsExactlyInAnyOrder(
            "settings.native_threads_per_worker",
            "reader.series_processing_batch_size",
            "reader.processing_timeout",
            "schedulers.b.n_jobs",
            "models.m.schedulers");
  }

  @ParameterizedTest
  @CsvSource({
    "reader, raeder, 1",
    "datasource_url, datasource_uri, 2",
    "sampling_period, sampling_perod, 3",
    "queries, querys, 4",
    "infer_every, infer_evry, 9",
    "fit_window, fit_windw, 10",
    "models, modles, 11"
  })
  void aMissingKeyPointsAtItsMisspelling(String key, String typo, int line) {
    assertThat(refusal(BASE.replaceFirst(key, typo)))
        .contains(key + " is missing")
        .endsWith("(is '%s' at 1.yaml:%d a misspelling of '%s'?)".formatted(typo, line, key));
  }

  @Test
  void aValidKeyIsNeverTakenForAMisspelling() {
    assertThat(refusal(BASE.replace("infer_every", "fit_every")))
        .contains("infer_every is missing")
        .doesNotContain("misspelling");
  }

  @Provide
  Arbitrary<String> keys() {
    Stream<String> top =
        Stream.of(
            "preset",
            "reader",
            "writer",
            "models",
            "model",
            "scheduler",
            "server",
            "monitoring",
            "settings");
    Stream<String> nested =
        Stream.of(
                "reader: class datasource_url tenant_id timeout fetch_timeout verify_tls tz queries offset data_range extra_filters query_range_path latency_offset retries workers bearer_token_file max_points_per_query sampling_period",
                "reader.queries.up: expr step tenant_id offset data_range min_dev_from_expected",
                "schedulers.s: class infer_every fit_every start_from tz",
                "schedulers.b: from to from_s to_iso fit_every",
                "models.m: class queries schedulers provide_series scale groupby ttl args decay anomaly_score_outside_data_range",
                "writer: class metric_format import_json_path connection_retry_attempts compression",
                "server: addr port path_prefix access_token access_token_file",
                "monitoring: pull push otlp",
                "monitoring.push: url endpoint_url push_frequency extra_labels tls_server_name password_file",
                "settings.retention: ttl check_interval",
                "settings: n_workers logger_levels retention max_series restore_state")
            .flatMap(
                row -> {
                  List<String> words = List.of(row.split(":? ", -1));
                  return words.stream().skip(1).map(key -> words.get(0) + "." + key);
                });
    return Arbitraries.of(Stream.concat(top, nested).toList());
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.of(
        "",
        "''",
        "' '",
        "0",
        "-1",
        "1e99",
        "2147483648",
        ".inf",
        ".nan",
        "1000y",
        "-1000y",
        "1ms",
        "x",
        "all",
        "[]",
        "[~]",
        "[[]]",
        "[1, 0]",
        "{}",
        "{'': ~}",
        "{a: {b: c}}",
        "\"\\0\"",
        "%{X}",
        "file",
        "scrape",
        "noop",
        "oneoff",
        "9999-99-99",
        "0000-01-01T00:00+99",
        "'http://[::1'",
        "'http://u:%{X}@h'",
        "'http://h/%zz|'",
        "%s");
  }

  @Property(tries = 1500, seed = "1")
  void noValueOfAnyKeyCrashesTheLoader(@ForAll("keys") String key, @ForAll("values") String value) {
    StringBuilder overlay = new StringBuilder();
    String indent = "";
    for (String part : key.split("\\.", -1)) {
      overlay.append('\n').append(indent).append(part).append(": ");
      indent += " ";
    }
    String backtest =
        "schedulers: {b: {class: backtesting, from: 1, to: 9, fit_window: 1s, fit_every: 1s}}";
    loadsOrIsRefusedWithAPlace(BASE, backtest, overlay + value);
  }

  @Provide
  Arbitrary<String> damaged() {
    return Arbitraries.integers()
        .between(0, BASE.length() - 3)
        .flatMap(
            at ->
                Arbitraries.strings()
                    .withChars(":-?[]{},&*!|>'\"%@#\\<\n\t\r \0\uD83D\u0085Ux9")
                    .ofMaxLength(6)
                    .map(junk -> BASE.substring(0, at) + junk + BASE.substring(at + 2)));
  }

  @Property(tries = 1500, seed = "1")
  void noDamageCrashesTheLoader(@ForAll("damaged") String text) {
    loadsOrIsRefusedWithAPlace(text);
  }

  private static void loadsOrIsRefusedWithAPlace(String... texts) {
    try {
      assertThat(load(texts).toRedactedYaml()).contains("reader");
    } catch (TallywatchException e) {
      assertThat(e.kind()).isEqualTo(ErrorKind.BAD_CONFIG);
      assertThat(e.getMessage()).matches("\\d\\.yaml(:\\d+)?: .+");
    }
  }
}
