package io.tallywatch.app.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One request, and the means to answer it. */
public final class Call {
  private final Context request;
  private final Reply reply;
  private final Caller caller;

  Call(Context request, Reply reply, Caller caller) {
    this.reply = reply;
    this.request = request;
    this.caller = caller;
  }

  public Caller caller() {
    return caller;
  }

  /** Refuses unless the policy rule, which is about no one project, lets the caller pass. */
  public void require(String policyRule) {
    caller.require(policyRule, null);
  }

  /** The request's URL without its query. */
  public String url() {
    return request.url();
  }

  /** The request's path, less any prefix. */
  public static String pathOf(Context request) {
    return request.path().substring(request.contextPath().length());
  }

  /** Whether a browser is asking for something to show. */
  public static boolean wantsPage(Context request) {
    return Objects.requireNonNullElse(request.header("Accept"), "").startsWith("text/html");
  }

  public InetAddress peer() throws IOException {
    return InetAddress.getByName(request.req().getRemoteAddr());
  }

  public String lastSegment() {
    return request.path().substring(request.path().lastIndexOf('/') + 1);
  }

  public @Nullable String requestHeader(String name) {
    return request.header(name);
  }

  /** The value of {@code {name}} in the route's path. */
  public String path(String name) {
    return request.pathParam(name);
  }

  /** The query's parameters. Any but the {@code known} ones is refused. */
  public Fields query(String... known) {
    ObjectNode parameters = Json.MAPPER.createObjectNode();
    // Javalin drops what it cannot decode, and a dropped filter widens the answer.
    for (String pair : Objects.requireNonNullElse(request.queryString(), "").split("&", -1)) {
      if (!pair.isEmpty()) {
        String[] parts = pair.split("=", 2);
        parameters
            .withArrayProperty(decode(parts[0]))
            .add(parts.length == 2 ? decode(parts[1]) : "");
      }
    }
    return Fields.ofQuery(parameters).only(known);
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new ApiException(
          400,
          "the query holds a broken escape in %s; write %% as %%25"
              .formatted(ApiException.quote(text)));
    }
  }

  /**
   * The body's members; none if there is no body. Any but the {@code known} ones is refused. It can
   * be read once.
   */
  public Fields body(String... known) throws IOException {
    return anyBody().only(known);
  }

  /** As {@link #body}, with whatever members it has. */
  public Fields anyBody() throws IOException {
    // Any web page can make a browser on this host post a form, but not JSON. Only browsers send
    // Origin, so scripts that name no type still pass.
    String type = Objects.requireNonNullElse(request.header("Content-Type"), "");
    if (request.header("Origin") != null && !type.startsWith("application/json")) {
      throw new ApiException(415, "a browser must send the body as Content-Type: application/json");
    }
    byte[] bytes = request.req().getInputStream().readNBytes(Json.MAX_BYTES + 1);
    if (bytes.length > Json.MAX_BYTES) {
      throw new ApiException(
          413, "the body is over %d MiB; send it in parts".formatted(Json.MAX_BYTES >> 20));
    }
    reply.edit(it -> it.removeHeader("Connection"));
    JsonNode body;
    try {
      body = Json.MAPPER.readTree(bytes);
    } catch (JsonProcessingException e) {
      // The rest of Jackson's message is about its own settings.
      String reason = e.getOriginalMessage().replaceFirst("(?s) \\([^(]*\\[Source: .*", "");
      throw new ApiException(400, "the body cannot be read as JSON: " + reason);
    } catch (IOException | NumberFormatException e) {
      throw new ApiException(400, "the body cannot be read as JSON: " + e.getMessage());
    }
    return Fields.ofBody(body.isMissingNode() ? Json.MAPPER.createObjectNode() : body);
  }

  /** Sets a header of the reply. */
  public Call header(String name, String value) {
    reply.edit(it -> it.header(name, value));
    return this;
  }

  /** Answers with no body. */
  public void reply(int status) {
    reply.edit(it -> it.status(status));
  }

  /** Answers 200 with a document that is not JSON. */
  public void replyText(String contentType, String text) {
    reply.edit(it -> it.contentType(contentType + "; charset=utf-8").result(text.getBytes(UTF_8)));
  }

  /** Answers with maps, lists, text, numbers or JSON nodes. Decimals become exact JSON numbers. */
  public void reply(int status, Object body) throws IOException {
    reply.send(status, json -> json.writeObject(body));
  }

  /** Answers 200 with a body that is sent as it is written. */
  public void stream(Json.Body body) throws IOException {
    reply.send(200, body);
  }
}
