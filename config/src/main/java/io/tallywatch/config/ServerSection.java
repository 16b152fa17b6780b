package io.tallywatch.config;

import io.tallywatch.models.internal.Scalars;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code server} section. */
final class ServerSection {
  private ServerSection() {}

  static ServerSettings read(Section in, boolean given, ServerSettings.@Nullable Address pull) {
    in.note("uvicorn_config", "has no effect: the web server is not uvicorn");
    return new ServerSettings(given, address(in, 8490), pathPrefix(in), accessToken(in), pull);
  }

  static ServerSettings.Address address(Section in, int defaultPort) {
    String host = in.text("addr").orElse("0.0.0.0").strip();
    in.keys()
        .require(
            "addr",
            host.matches("[\\w.-]+|\\[?[\\w.]*:[\\w.]*:[\\w:.%]*]?"),
            "must be a host name or an IP address, with no port");
    return new ServerSettings.Address(host, port(in, defaultPort));
  }

  static int port(Section in, int defaultPort) {
    int port = in.value("port", Scalars::integer).orElse(defaultPort);
    in.keys().require("port", port >= 0 && port <= 65_535, "must be from 0 to 65535");
    return port;
  }

  private static String pathPrefix(Section in) {
    List<String> parts =
        Stream.of(in.text("path_prefix").orElse("").split("/", -1))
            .filter(part -> !part.isEmpty())
            .toList();
    in.keys()
        .require(
            "path_prefix",
            parts.stream().allMatch(part -> part.matches("(?!\\.\\.?$)[\\w.~-]+")),
            "must be a path of letters, digits and - _ . ~, such as /anomaly");
    return parts.stream().map(part -> "/" + part).collect(Collectors.joining());
  }

  private static ServerSettings.@Nullable AccessToken accessToken(Section in) {
    Optional<Path> file = in.file("access_token_file");
    Optional<String> token = in.keys().value("access_token", String::strip);
    if (token.filter(String::isEmpty).isPresent()) {
      throw in.error("access_token", "is empty; give it a value, or remove it");
    }
    // An unset placeholder would make a token that anyone who has seen the config knows.
    if (token.filter(text -> text.matches("%\\{[\\w.-]+}")).isPresent()) {
      throw in.error("access_token", "must be a secret, not a placeholder");
    }
    if (file.isPresent()) {
      in.warn("access_token", "has no effect beside access_token_file; remove one");
      return new ServerSettings.TokenFile(file.get());
    }
    return token.map(ServerSettings.Token::new).orElse(null);
  }
}
