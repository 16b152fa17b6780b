package io.tallywatch.reader.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.time.Clock;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Questions to Keystone's v3 API. Thread-safe. It logs in when first used, and every failure is a
 * {@link TallywatchException}.
 */
public final class KeystoneClient implements AutoCloseable {
  private static final int MAX_PAGES = 10_000;

  private final KeystoneSession session;

  public KeystoneClient(KeystoneSettings settings) {
    this(new KeystoneSession(settings, Clock.systemUTC()));
  }

  KeystoneClient(KeystoneSession session) {
    this.session = session;
  }

  /** The account's own token. */
  public String token() {
    return session.login(null).token();
  }

  /** Returns nothing for a token that is malformed, unknown, revoked or expired. */
  public Optional<Identity> validate(String token) {
    if (!KeystoneSession.TOKEN.matcher(token).matches()) {
      return Optional.empty();
    }
    Request.Builder request =
        new Request.Builder()
            .url(
                session
                    .url("/auth/tokens")
                    .newBuilder()
                    .addQueryParameter("nocatalog", null)
                    .build())
            .header(KeystoneSession.SUBJECT_HEADER, token);
    return session.find(request).map(KeystoneJson::identity);
  }

  /**
   * The ids of all projects, or a failure; never a part of them.
   *
   * @param needRatingRole keeps those in which the account itself was given the role {@code rating}
   */
  public Set<String> projects(boolean needRatingRole, boolean skipDisabled) {
    Set<String> projects = listProjects(skipDisabled);
    if (!needRatingRole) {
      return projects;
    }
    Set<String> rated = new TreeSet<>();
    for (String project : projects) {
      HttpUrl url =
          session
              .url("/projects")
              .newBuilder()
              .addPathSegment(project)
              .addPathSegment("users")
              .addPathSegment(session.login(null).userId())
              .addPathSegment("roles")
              .build();
      Optional<JsonNode> grants = session.find(new Request.Builder().url(url));
      if (grants.isPresent()) {
        for (JsonNode role : KeystoneJson.list(grants.get(), "/roles")) {
          if (KeystoneJson.text(role, "/name").equals("rating")) {
            rated.add(project);
          }
        }
      } else if (listProjects(skipDisabled).contains(project)) {
        // A 404 is harmless only from a project that was deleted a moment ago.
        throw KeystoneSession.notKeystone(url, 404);
      }
    }
    return rated;
  }

  private Set<String> listProjects(boolean skipDisabled) {
    Set<String> ids = new TreeSet<>();
    Set<HttpUrl> pages = new HashSet<>();
    // With no limit, newer releases stop at their max_db_limit. Older ones ignore it.
    HttpUrl url = session.url("/projects").newBuilder().addQueryParameter("limit", "500").build();
    while (pages.add(url) && pages.size() <= MAX_PAGES) {
      Optional<JsonNode> found = session.find(new Request.Builder().url(url));
      if (found.isEmpty()) {
        throw KeystoneSession.notKeystone(url, 404);
      }
      JsonNode page = found.get();
      for (JsonNode project : KeystoneJson.list(page, "/projects")) {
        if (!skipDisabled || project.path("enabled").asBoolean(true)) {
          ids.add(KeystoneJson.text(project, "/id"));
        }
      }
      if (!page.path("links").hasNonNull("next")) {
        if (page.path("truncated").asBoolean()) {
          throw new TallywatchException(
              ErrorKind.LIMIT_EXCEEDED,
              "Keystone at %s cut its list of projects short; raise [resource] list_limit in keystone.conf"
                  .formatted(session));
        }
        return ids;
      }
      HttpUrl next = url.resolve(KeystoneJson.text(page, "/links/next"));
      if (next == null) {
        break;
      }
      // The link names Keystone's public address; our token goes to auth_url alone.
      url = url.newBuilder().encodedQuery(next.encodedQuery()).build();
    }
    throw KeystoneJson.lacks("/links/next");
  }

  /**
   * A service's URL in the catalogue.
   *
   * @param facing the interface: {@code public}, {@code internal} or {@code admin}
   * @param region null for any
   */
  public String endpoint(String type, String facing, @Nullable String region) {
    return listed(session.login(null), type, facing, region)
        // A catalogue is as old as its token.
        .or(() -> listed(session.login(token()), type, facing, region))
        .orElseThrow(
            () ->
                new TallywatchException(
                    ErrorKind.WRONG_ENDPOINT,
                    "the catalogue at %s shows %s no %s endpoint of type %s%s; check interface, region_name and project_name"
                        .formatted(
                            session,
                            session.account(),
                            facing,
                            type,
                            region == null ? "" : " in region " + region)));
  }

  private static Optional<String> listed(
      KeystoneSession.Login login, String type, String facing, @Nullable String region) {
    for (JsonNode service : login.catalogue()) {
      for (JsonNode place : service.path("endpoints")) {
        if (type.equals(service.path("type").textValue())
            && facing.equals(place.path("interface").textValue())
            && (region == null || region.equals(place.path("region_id").textValue()))) {
          return Optional.of(KeystoneJson.text(place, "/url"));
        }
      }
    }
    return Optional.empty();
  }

  @Override
  public void close() {
    session.close();
  }
}
