package io.tallywatch.core.internal;

import io.tallywatch.core.Connection;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Builds the URLs of a single server or a cluster. The base URL's parameters are kept. */
public final class Urls {
  private static final Pattern CLUSTER =
      Pattern.compile("(.*)/(select|insert)(?:/(multitenant|\\d+(?::\\d+)?)(/.*)?)?");

  private final HttpUrl base;
  private final String basePath;
  private final String rootPath;
  private final @Nullable String tenant;

  Urls(Connection connection) {
    HttpUrl url = HttpUrl.get(connection.url().toString());
    base = url.newBuilder().username("").password("").fragment(null).build();
    basePath = base.encodedPath().replaceAll("/+$", "");
    Matcher cluster = CLUSTER.matcher(basePath);
    rootPath = cluster.matches() ? cluster.group(1) : basePath.replaceAll("/api/v1(/.*)?$", "");
    String inUrl = cluster.matches() ? cluster.group(3) : null;
    String given = connection.tenant();
    if (given != null && inUrl != null && !withProject(given).equals(withProject(inUrl))) {
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "tenant_id is %s, but the URL %s names tenant %s; remove one of them"
              .formatted(given, connection, inUrl));
    }
    if (inUrl != null) {
      tenant = inUrl;
    } else {
      tenant = given == null && cluster.matches() ? "0" : given;
    }
  }

  /** The tenant that the connection or its URL names, or null for a single server. */
  public @Nullable String tenant() {
    return tenant;
  }

  /**
   * A read API such as {@code /api/v1/query_range}, for {@code tenant} or else the connection's.
   */
  public HttpUrl select(String path, @Nullable String tenant) {
    return api("select", path, tenant == null ? this.tenant : tenant);
  }

  /** A write API such as {@code /api/v1/import}. */
  public HttpUrl insert(String path) {
    return api("insert", path, tenant);
  }

  /** A page of the server itself, such as {@code /metrics}, outside any tenant. */
  public HttpUrl root(String path) {
    return join(rootPath, path);
  }

  /** Whether the URL names this machine. No name is looked up. */
  public boolean isLoopback() {
    String host = base.host();
    try {
      return host.equals("localhost")
          || ((host.contains(":") || host.matches("127(\\.\\d{1,3}){3}"))
              && InetAddress.getAllByName(host)[0].isLoopbackAddress());
    } catch (UnknownHostException e) {
      return false;
    }
  }

  /** The URL without user, password or query: safe to log. */
  public static String redact(HttpUrl url) {
    return url.newBuilder().username("").password("").query(null).fragment(null).toString();
  }

  private HttpUrl api(String role, String path, @Nullable String tenant) {
    if (tenant == null) {
      return join(basePath, path);
    }
    return join(rootPath + "/" + role + "/" + tenant + "/prometheus", path);
  }

  /** Appends the path, less whatever part of its beginning the prefix already ends with. */
  private HttpUrl join(String prefix, String path) {
    String tail = path.startsWith("/") ? path : "/" + path;
    int shared = tail.length();
    while (shared > 0 && !prefix.endsWith(tail.substring(0, shared))) {
      shared = tail.lastIndexOf('/', shared - 1);
    }
    return base.newBuilder().encodedPath(prefix + tail.substring(shared)).build();
  }

  private static String withProject(String tenant) {
    return tenant.contains(":") ? tenant : tenant + ":0";
  }
}
