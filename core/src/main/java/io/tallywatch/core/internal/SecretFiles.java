package io.tallywatch.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the token, certificate and key files that settings name. */
final class SecretFiles {
  private static final int MAX_BYTES = 4 << 20;

  private SecretFiles() {}

  static String read(String key, Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw unusable(key, file, "is over 4 MiB; check the path");
      }
      return new String(bytes, UTF_8);
    } catch (NoSuchFileException e) {
      throw unusable(key, file, "does not exist; check the path");
    } catch (IOException e) {
      throw unusable(key, file, "cannot be read; check that it is a file, and its permissions");
    }
  }

  static TallywatchException unusable(String key, Path file, String problem) {
    return new TallywatchException(ErrorKind.BAD_CONFIG, key + " " + file + " " + problem);
  }
}
