package io.tallywatch.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.core.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlsTest {
  private static Urls urls(String path, String tenant) {
    return new Urls(Connection.to("http://me:secret@vm" + path).withTenant(tenant));
  }

  @ParameterizedTest
  @CsvSource({
    "'',,, /api/v1/query_range",
    "/,,, /api/v1/query_range",
    "/prometheus/,,, /prometheus/api/v1/query_range",
    "/api/v1,,, /api/v1/query_range",
    "/api/v1/query_range,,, /api/v1/query_range",
    "/?authKey=k,,, /api/v1/query_range?authKey=k",
    "/, 1:2,, /select/1:2/prometheus/api/v1/query_range",
    "/proxy, multitenant,, /proxy/select/multitenant/prometheus/api/v1/query_range",
    "/select/,,, /select/0/prometheus/api/v1/query_range",
    "/select/, 5,, /select/5/prometheus/api/v1/query_range",
    "/select/5,,, /select/5/prometheus/api/v1/query_range",
    "/select/5/prometheus, 5:0,, /select/5/prometheus/api/v1/query_range",
    "/select/5/prometheus/,, 7:1, /select/7:1/prometheus/api/v1/query_range",
  })
  void neverDoublesAPrefix(String base, String tenant, String queryTenant, String expected) {
    assertThat(urls(base, tenant).select("/api/v1/query_range", queryTenant))
        .hasToString("http://vm" + expected);
  }

  @Test
  void buildsWriteAndServerUrls() {
    Urls urls = urls("/proxy/insert/3/prometheus", null);

    assertThat(urls.insert("api/v1/import"))
        .hasToString("http://vm/proxy/insert/3/prometheus/api/v1/import");
    assertThat(urls.root("/metrics")).hasToString("http://vm/proxy/metrics");
  }

  @Test
  void refusesTwoDifferentTenants() {
    assertThatThrownBy(() -> urls("/select/1/prometheus", "2"))
        .hasMessageContainingAll("tenant_id is 2", "tenant 1")
        .hasMessageNotContaining("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost, true",
    "127.0.0.2, true",
    "[::1], true",
    "127.0.0.1.vm, false",
    "[2001:db8::1], false"
  })
  void knowsLoopback(String host, boolean expected) {
    assertThat(new Urls(Connection.to("http://" + host)).isLoopback()).isEqualTo(expected);
  }
}
