package io.tallywatch.app;

import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.app.cloudkitty.ApiClient;
import io.tallywatch.app.cloudkitty.ApiClient.Reply;
import io.tallywatch.testkit.Eventually;
import io.tallywatch.testkit.Keystone;
import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.RawSeries;
import io.tallywatch.testkit.VictoriaMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JAR between a real Keystone and the real client. The shop owes 7.5, and the lab 1000. */
class KeystoneIT {
  @SuppressWarnings("TimeInStaticInitializer") // The service rates up to the real present.
  private static final Instant START = Instant.now().truncatedTo(HOURS).minus(5, HOURS);

  private static final Instant END = START.plus(1, HOURS);
  private static final String RANGE = "?begin=%s&end=%s".formatted(START, END);
  private static final String CONF =
      """
      [keystone_authtoken]
      auth_type = password
      auth_url = %1$s
      www_authenticate_uri = %1$s/public
      username = admin
      password = %2$s
      project_name = admin
      user_domain_name = Default
      project_domain_name = Default
      [fetcher_keystone]
      auth_type = v3applicationcredential
      auth_url = %1$s/v3
      application_credential_id = %3$s
      application_credential_secret = %4$s
      [collect]
      collector = aetos
      metrics_conf = metrics.yml
      [collector_aetos]
      auth_section = keystone_authtoken
      [oslo_policy]
      policy_file = policy.yaml
      """;
  private static final String POLICY =
      """
      auditor: role:auditor or role:admin
      scope:get_state: rule:auditor
      report:list_tenants: rule:auditor
      report:get_summary: rule:auditor or rule:project_reader_api
      scope:misspelled: '!'
      """;
  private static final List<String> DATA =
      List.of(
          "/v2/summary",
          "/v2/dataframes",
          "/v1/report/summary",
          "/v1/report/total",
          "/v1/storage/dataframes");
  private static final List<String> OPEN =
      List.of(
          "/v1/info/metrics", "/v1/info/services/disk", "/v1/info/config", "/v2/rating/modules");

  /** Methods, then paths, in which {@code ~} stands for the root of hashmap. */
  private static final String ADMIN_ROUTES =
      """
      GET /v1/report/tenants
      POST /v2/dataframes
      GET POST PUT PATCH /v2/scope
      GET POST /v2/task/reprocesses
      POST /v2/task/reprocess
      GET /v2/task/reprocesses/x
      GET /v1/rating/modules
      GET /v1/billing/modules
      GET PUT /v1/rating/modules/x
      GET PUT /v2/rating/modules/x
      GET /v1/rating/reload_modules
      GET POST DELETE /v1/collector/mappings
      GET DELETE /v1/collector/mappings/x
      GET PUT /v1/collector/states/x
      GET POST /v1/rating/module_config/pyscripts/scripts
      GET PUT DELETE /v1/rating/module_config/pyscripts/scripts/x
      GET ~types
      GET POST DELETE ~services ~fields ~groups
      GET DELETE ~services/x ~fields/x ~groups/x
      GET POST PUT DELETE ~mappings ~thresholds
      GET PUT DELETE ~mappings/x ~thresholds/x
      GET ~mappings/group ~thresholds/group ~groups/mappings ~groups/thresholds
      """;

  @TempDir static Path folder;

  private static Keystone keystone;
  private static VictoriaMetrics vm;
  private static Program service;
  private static ApiClient api;
  private static String shop;
  private static String lab;
  private static String reader;
  private static String readerToken;
  private static Keystone.Credential credential;

  @BeforeAll
  static void rateTwoOfThreeProjects() throws IOException {
    keystone = Keystone.start();
    vm = VictoriaMetrics.start();
    keystone.addEndpoint("metric-storage", "public", vm.url());
    shop = keystone.addProject("shop");
    lab = keystone.addProject("lab");
    String unrated = keystone.addProject("unrated");
    String rater = keystone.addUser("rater");
    keystone.grant(rater, "admin", unrated);
    keystone.grant(rater, "rating", shop);
    keystone.grant(rater, "rating", lab);
    reader = keystone.addUser("shop-reader");
    keystone.grant(reader, "reader", shop);
    readerToken = keystone.token(reader, shop);
    credential = keystone.addCredential(rater, unrated, Duration.ofHours(1));
    vm.importSeries(
        List.of(disk(shop, "till", 30), disk(lab, "microscope", 4000), disk(unrated, "idle", 1)));

    Files.writeString(
        folder.resolve("cloudkitty.conf"),
        CONF.formatted(keystone.url(), Keystone.PASSWORD, credential.id(), credential.secret()));
    Files.writeString(folder.resolve("metrics.yml"), "metrics: {disk: {unit: GiB, groupby: [id]}}");
    Files.writeString(folder.resolve("policy.yaml"), POLICY);
    Files.writeString(
        folder.resolve("prices.yaml"),
        "rating: {start: '%s', currency: EUR, prices: [{meter: disk, price: 0.25}]}"
            .formatted(START));
    service = Program.start(folder, "cloudkitty.conf", "prices.yaml", "--listen", "127.0.0.1:0");
    api = new ApiClient(service.url());
    keystone.addEndpoint("rating", "public", api.url());
    Eventually.holds(
        () ->
            assertThat(get(keystone.adminToken(), "/v2/summary" + RANGE).text())
                .as(service.log())
                .contains("1007.5"));
  }

  private static RawSeries disk(String project, String id, double size) {
    Map<String, String> labels = Map.of("__name__", "disk", "project_id", project, "id", id);
    return RawSeries.of(labels, START.plusSeconds(1800).toEpochMilli(), 60_000, size);
  }

  @AfterAll
  static void stop() throws Exception {
    for (AutoCloseable started : new AutoCloseable[] {service, vm, keystone}) {
      if (started != null) {
        started.close();
      }
    }
  }

  private static Reply get(String token, String path) {
    return api.send("GET", path, "", "X-Auth-Token", token);
  }

  private record Route(String method, String path) {
    Reply send(String... headers) {
      return api.send(method, path, method.equals("GET") ? "" : "{}", headers);
    }
  }

  private static List<Route> adminRoutes() {
    List<Route> routes = new ArrayList<>();
    for (String line :
        ADMIN_ROUTES.replace("~", "/v1/rating/module_config/hashmap/").lines().toList()) {
      for (String method : line.substring(0, line.indexOf(" /")).split(" ", -1)) {
        for (String path : line.substring(line.indexOf('/')).split(" ", -1)) {
          routes.add(new Route(method, path));
        }
      }
    }
    return routes;
  }

  @Test
  void theProjectsWithTheRatingRoleAreTheScopes() {
    assertThat(get(keystone.adminToken(), "/v2/scope").is(200).findValuesAsText("scope_id"))
        .containsExactlyInAnyOrder(shop, lab);
  }

  @Test
  void aReaderSeesTheirProjectAloneWhateverTheyAsk() {
    List<String> queries =
        Stream.of(
                "",
                "filters=project_id:LAB",
                "filters=project_id:LAB,project_id:" + shop,
                "filters=project_id:" + shop + "&filters=project_id:LAB&groupby=project_id",
                "filters=id:microscope",
                "filters=type:disk",
                "filters=project_id:",
                "filters=tenant_id:LAB",
                "groupby=project_id,id,type",
                "groupby=id&response_format=object",
                "groupby=time",
                "groupby=time-m",
                "offset=1",
                "tenant_id=LAB",
                "tenant_id=",
                "tenant_id=" + shop + "&tenant_id=LAB",
                "tenant_id=" + shop + "&all_tenants=true",
                "all_tenants=true&groupby=tenant_id",
                "all_tenants=true",
                "groupby=tenant_id,res_type",
                "service=disk",
                "resource_type=disk")
            .map(query -> RANGE + (query.isEmpty() ? "" : "&" + query.replace("LAB", lab)))
            .toList();
    for (String path : DATA) {
      assertThat(get(readerToken, path + RANGE).is(200).toString()).as(path).contains("7.5");
      List<String> shownToAdmin = new ArrayList<>();
      for (String query : queries) {
        Reply reply = get(readerToken, path + query);
        assertThat(reply.status()).as(path + query).isIn(200, 400, 403, 404);
        assertThat(reply.status() == 200 && showsLab(reply)).as(path + query + reply).isFalse();
        Reply full = get(keystone.adminToken(), path + query);
        if (full.status() == 200 && showsLab(full)) {
          shownToAdmin.add(query);
        }
      }
      assertThat(shownToAdmin).as(path).isNotEmpty();
    }
  }

  private static boolean showsLab(Reply reply) {
    String text = reply.text().replace(shop, "");
    return Stream.of(lab, "microscope", "1000", "1007.5", "4000", "4030").anyMatch(text::contains);
  }

  @Test
  void everyOtherRouteIsOpenToAReaderOrForAdministratorsAlone() {
    OPEN.forEach(path -> get(readerToken, path).is(200));
    api.send("POST", "/v1/rating/quote", "{\"resources\":[]}", "X-Auth-Token", readerToken).is(200);
    assertThat(adminRoutes())
        .allSatisfy(
            route -> {
              assertThat(route.send("X-Auth-Token", readerToken).status()).isEqualTo(403);
              assertThat(route.send("X-Auth-Token", keystone.adminToken()).status())
                  .isNotIn(401, 403, 405);
            });
  }

  @Test
  void aTokenWithNoProjectOrNoReaderRoleSeesNoData() {
    String guest = keystone.addUser("guest");
    keystone.grant(guest, "visitor", shop);

    for (String token : List.of(keystone.unscopedToken(reader), keystone.token(guest, shop))) {
      DATA.forEach(path -> get(token, path + RANGE).is(403));
    }
  }

  @Test
  void aGrantInThePolicyFileOpensARouteButNoOtherProject() throws IOException {
    String auditor = keystone.addUser("auditor");
    keystone.grant(auditor, "auditor", shop);
    String token = keystone.token(auditor, shop);

    assertThat(get(token, "/v2/scope").is(200).toString()).contains(shop).doesNotContain(lab);
    assertThat(get(token, "/v1/report/tenants" + RANGE).text()).contains(shop).doesNotContain(lab);
    assertThat(showsLab(get(token, "/v1/report/summary" + RANGE + "&all_tenants=true"))).isFalse();
    assertThat(service.log()).contains("'scope:misspelled' has no effect");
  }

  @Test
  void aMissingBadOrExpiredTokenGets401AndNoSecretIsLogged() throws IOException {
    String brief = keystone.token(reader, shop, Duration.ofSeconds(8));
    get(brief, "/v2/summary").is(200);
    String revoked = keystone.token(reader, shop);
    keystone.revoke(revoked);
    List<Route> routes = adminRoutes();
    Stream.concat(DATA.stream(), OPEN.stream()).forEach(path -> routes.add(new Route("GET", path)));
    routes.add(new Route("POST", "/v1/rating/quote"));

    for (Route route : routes) {
      Reply reply = route.send("X-Identity-Status", "Confirmed", "X-Roles", "admin");
      reply.is(401);
      assertThat(reply.headers().allValues("WWW-Authenticate"))
          .containsExactly("Keystone uri=\"" + keystone.url() + "/public\"");
    }
    for (String bad : List.of("made-up", "", "a b\"{", "A".repeat(5000), revoked)) {
      get(bad, "/v2/summary").is(401);
    }
    Eventually.holds(() -> get(brief, "/v2/summary").is(401));
    api.get("/").is(200);
    assertThat(api.get("/healthcheck").status()).isEqualTo(200);
    // Every Fernet token begins with the same six characters.
    assertThat(service.log())
        .doesNotContain(Keystone.PASSWORD, credential.secret(), brief.substring(0, 6));
  }

  @Test
  void theRealClientLogsInAndFindsTheApiInTheCatalogue() throws Exception {
    Outcome summary =
        client("--os-rating-api-version 2 summary get -g id -b " + START + " -e " + END);
    Outcome rules = client("hashmap service list");

    assertThat(summary.out())
        .as(summary.err())
        .contains("till", "7.5")
        .doesNotContain("microscope");
    assertThat(rules.err()).contains("rating:module_config", "403");
  }

  private static Outcome client(String command) throws Exception {
    String[] words =
        "cloudkitty --os-auth-type v3password --os-auth-url %s/v3 --os-user-id %s --os-password %s --os-project-id %s %s"
            .formatted(keystone.url(), reader, Keystone.PASSWORD, shop, command)
            .split(" ", -1);
    Map<String, String> environment = Map.of("HOME", folder.toString(), "no_proxy", "127.0.0.1");
    return new Program(folder, environment, List.of(words)).finish();
  }

  @Test
  void inTheWebUiAReaderSeesOneProjectAndNoSeries() {
    String range = "?from=%s&to=%s".formatted(START, END);
    String trial = "{\"prices\": \"prices: [{meter: disk, price: 1}]\"}";
    for (String question : List.of("spend", "change", "budgets", "checks", "anomalies")) {
      String path = "/api/v1/costs/" + question + range;
      assertThat(get(readerToken, path).is(200).toString())
          .doesNotContain(lab, "1000", "microscope");
      get(readerToken, path + "&scope=" + lab).is(403);
      api.get(path).is(401);
    }
    assertThat(get(readerToken, "/api/v1/costs/spend" + range).is(200).path("total").asText())
        .isEqualTo("7.5");
    assertThat(
            get(keystone.adminToken(), "/api/v1/costs/spend" + range)
                .is(200)
                .path("total")
                .asText())
        .isEqualTo("1007.5");
    assertThat(
            api.send("POST", "/api/v1/costs/what-if", trial, "X-Auth-Token", readerToken)
                .is(200)
                .at("/total/other")
                .asText())
        .isEqualTo("30");
    get(readerToken, "/api/v1/costs/resources?type=disk&scope=" + lab).is(403);
    assertThat(get(readerToken, "/api/v1/costs/prices").text()).doesNotContain("0.25");
    assertThat(get(readerToken, "/api/v1/session").is(200).path("watch").asBoolean()).isFalse();
    get(readerToken, "/api/v1/query?query=disk").is(403);
    get(readerToken, "/api/v1/now").is(403);
    get(keystone.adminToken(), "/api/v1/now").is(200);
  }

  @Test
  void anImportLogsInAsTheServiceAndNeedsAnAdministrator() {
    Object[] command = {
      "import",
      "cloudkitty",
      "--url",
      api.url(),
      "--data-dir",
      folder.resolve("imported"),
      folder.resolve("cloudkitty.conf")
    };

    Outcome refused = InProcess.with(Map.of("OS_TOKEN", readerToken), command);

    assertThat(refused.err()).contains("403", "administrator's token").doesNotContain(readerToken);
    assertThat(InProcess.run(command).out()).contains("History: 2 scopes");
  }
}
