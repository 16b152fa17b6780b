package io.tallywatch.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** Third-party data, which lives in {@code ../shared}, beside the project and never in it. */
public final class Shared {
  private Shared() {}

  /** The project's top folder. */
  public static Path projectRoot() {
    String root = System.getProperty("tallywatch.root");
    if (root == null) {
      throw new IllegalStateException(
          "run the tests with Maven, or set -Dtallywatch.root to the project's top folder");
    }
    return Path.of(root).toAbsolutePath().normalize();
  }

  /** A file or folder such as {@code data/detection/nab}. Skips the test where it is absent. */
  public static Path path(String relative) {
    Path path = projectRoot().resolveSibling("shared").resolve(relative);
    if (!Files.exists(path)) {
      throw new TestAbortedException("this test needs the third-party data in " + path);
    }
    return path;
  }
}
