package io.tallywatch.operator;

import static io.tallywatch.operator.Tenant.quoted;
import static io.tallywatch.operator.Tenant.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Loopback;
import io.tallywatch.testkit.MariaDb;
import io.tallywatch.testkit.Pod;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.VictoriaMetrics;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The demo's cloud in a real VictoriaMetrics, rated by a CloudKitty's pods from its metrics.yaml.
 */
class CloudKittyCostsIT extends InstalledChart {
  private static final String METRICS =
      """
      metrics:
        instance_running: {alt_name: instance, unit: instance, mutate: NUMBOOL, groupby: [resource], metadata: [flavor]}
        gpus_in_use: {alt_name: gpu, unit: GPU, groupby: [resource], metadata: [model]}
        volume_gib: {alt_name: storage, unit: GiB, groupby: [resource]}
        egress_bytes_total: {alt_name: egress, unit: GB, factor: 3.6e-6, groupby: [resource], extra_args: {range_function: rate}}
      """;

  private static String files(String name, String yaml, String address) {
    return """
        ---
        {apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {metrics.yaml: %s, tallywatch.yaml: %s, cloudkitty.conf: %s}}
        """
        .formatted(
            name,
            quoted(METRICS),
            quoted(yaml),
            quoted("[api]\nport = " + address.split(":", 2)[1]));
  }

  private static JsonNode costs(String address, String question) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://%s/api/v1/costs/%s".formatted(address, question)))
            .header("X-Auth-Token", "sesame")
            .build();
    return new ObjectMapper()
        .readTree(
            HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  @Test
  void theApiPodExplainsEachPlantedIncident(@TempDir Path folder) throws Exception {
    String planted = Program.run(folder, "demo", "--seed=12", "--out=cloud").succeeded();
    Instant runaway = Instant.parse(planted.replaceFirst("(?s).*research since (\\S+).*", "$1"));
    String prices =
        Files.readString(folder.resolve("cloud/tallywatch.yaml"))
            .replaceFirst("(?s).*(  currency:)", "$1");
    Instant start = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(21, ChronoUnit.DAYS);
    String yaml =
        "server: {access_token: sesame, port: 0}\nrating:\n  timezone: UTC\n  start: %s\n%s"
            .formatted(start, prices);
    String address = Loopback.freeAddress();
    try (VictoriaMetrics vm = VictoriaMetrics.start();
        MariaDb database = MariaDb.start();
        Network network = new Network(kubectl, folder)) {
      vm.importLines(Files.readAllBytes(folder.resolve("cloud/metrics.jsonl")));
      network.expose("metrics", 9090, false, vm.url());
      String conf =
          "[DEFAULT]\nauth_strategy = token\n[fetcher]\nbackend = source\n[fetcher_source]\nsources = research,analytics,search,storefront\n[database]\nconnection = "
              + database.newDatabase();
      kubectl.apply(
          secret("own", "own.conf", conf)
              + files("api", yaml, address)
              + files("proc", yaml, Loopback.freeAddress())
              + """
              ---
              apiVersion: telemetry.openstack.org/v1beta1
              kind: CloudKitty
              metadata: {name: a}
              spec:
                period: 3600
                prometheusHost: %s
                cloudKittyAPI: {customConfigsSecretName: api, customServiceConfigSecrets: [own]}
                cloudKittyProc: {customConfigsSecretName: proc, customServiceConfigSecrets: [own]}
              """
                  .formatted(network.host("metrics")));
      Pod processor = network.start("a-proc-0", "127.0.0.1");
      network.start("a-api-0", "127.0.0.1").awaitProbes();
      Eventually.holds(
          Duration.ofMinutes(3),
          () ->
              assertThat(
                      costs(address, "spend?from=" + Instant.now().minus(2, ChronoUnit.HOURS))
                          .path("count")
                          .asInt())
                  .as(processor.program().log())
                  .isEqualTo(4));

      Eventually.holds(
          () -> {
            JsonNode reply = costs(address, "anomalies");
            JsonNode job = reply.at("/anomalies/0");
            // metrics.yaml bills each hour that the job has touched.
            double hours =
                Math.ceil(
                    Duration.between(
                                runaway.truncatedTo(ChronoUnit.HOURS),
                                Instant.parse(job.path("end").asText()))
                            .toMinutes()
                        / 60.0);
            assertThat(reply.path("note").asText()).isEmpty();
            assertThat(job.path("resources").findValuesAsText("resource"))
                .containsExactly("sweep-1", "sweep-2", "sweep-3");
            assertThat(job.path("excess").asDouble())
                .isCloseTo(hours * 24 * 2.40, withinPercentage(10));
            assertThat(reply.at("/anomalies/1/resources").findValuesAsText("resource"))
                .containsExactly("raw-events");
          });
      assertThat(costs(address, "checks?scope=search").path("flags").toString())
          .contains("\"type\":\"egress\",\"kind\":\"quiet\"");
      JsonNode change = costs(address, "change?from=9d&scope=storefront");
      assertThat(change.at("/lines/0/type").asText()).isEqualTo("instance");
      assertThat(change.at("/lines/0/prices").asDouble()).isGreaterThan(100);
    }
  }
}
