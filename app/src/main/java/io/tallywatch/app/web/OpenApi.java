package io.tallywatch.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.HandlerType;
import io.tallywatch.app.wire.Documents;
import io.tallywatch.console.Version;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** The OpenAPI document of the routes that were added. */
final class OpenApi {
  private final Properties meanings = new Properties();
  private final ObjectNode paths = Documents.object();

  OpenApi() {
    try (InputStream in =
        requireNonNull(OpenApi.class.getResourceAsStream("parameters.properties"))) {
      meanings.load(new InputStreamReader(in, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(String tag, HandlerType method, String path, String summary, List<String> names) {
    ObjectNode operation =
        paths
            .withObjectProperty(path)
            .putObject(method.name().toLowerCase(Locale.ROOT))
            .put("summary", summary);
    operation.putArray("tags").add(tag);
    ArrayNode parameters = operation.putArray("parameters");
    if (path.endsWith("{id}")) {
      parameters
          .addObject()
          .put("name", "id")
          .put("in", "path")
          .put("required", true)
          .set("schema", schema("id"));
    }
    ObjectNode body = Documents.object().put("type", "object");
    for (String declared : names) {
      String name = declared.replace("!", "");
      if (!method.equals(HandlerType.POST)) {
        ObjectNode parameter =
            parameters
                .addObject()
                .put("name", name)
                .put("in", "query")
                .put("required", declared.endsWith("!"));
        ObjectNode schema = schema(name);
        ObjectNode holder =
            schema.path("type").asText().equals("object")
                ? parameter.putObject("content").putObject("application/json")
                : parameter;
        holder.set("schema", schema);
      } else {
        body.withObjectProperty("properties").set(name, schema(name));
        if (declared.endsWith("!")) {
          body.withArrayProperty("required").add(name);
        }
      }
    }
    if (method.equals(HandlerType.POST)) {
      operation
          .putObject("requestBody")
          .putObject("content")
          .putObject("application/json")
          .set("schema", body);
    }
    ObjectNode responses = operation.putObject("responses");
    responses.putObject("2XX").put("description", summary);
    responses.putObject("default").put("description", "A refusal, whose member detail says why");
  }

  private ObjectNode schema(String name) {
    String[] meaning = requireNonNull(meanings.getProperty(name), name).split(" ", 2);
    return Documents.object().put("type", meaning[0]).put("description", meaning[1]);
  }

  ObjectNode json(String prefix) {
    ObjectNode document = Documents.object().put("openapi", "3.0.3");
    document.putObject("info").put("title", "tallywatch").put("version", Version.text());
    document.putArray("servers").addObject().put("url", prefix.isEmpty() ? "/" : prefix);
    ObjectNode schemes = document.putObject("components").putObject("securitySchemes");
    schemes.putObject("bearer").put("type", "http").put("scheme", "bearer");
    schemes
        .putObject("token")
        .put("type", "apiKey")
        .put("in", "header")
        .put("name", "X-Auth-Token");
    ArrayNode security = document.putArray("security");
    schemes.fieldNames().forEachRemaining(name -> security.addObject().putArray(name));
    return document.set("paths", paths);
  }
}
