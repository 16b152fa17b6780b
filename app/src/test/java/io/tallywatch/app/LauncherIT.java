package io.tallywatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallywatch.testkit.Outcome;
import io.tallywatch.testkit.Program;
import io.tallywatch.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the launcher in a bare project, whose build only copies the real JAR. */
class LauncherIT {
  @TempDir Path folder;
  private Path project;
  private Path link;

  @BeforeEach
  void layOutProject() throws IOException {
    project = Files.createDirectory(folder.resolve("my project"));
    Files.createFile(project.resolve("pom.xml"));
    for (String module :
        List.of(
            "app",
            "config",
            "console",
            "core",
            "engine",
            "ledger",
            "models",
            "operator-glue",
            "rating",
            "reader",
            "writer")) {
      Files.createDirectories(project.resolve(module + "/src/main"));
      Files.createFile(project.resolve(module + "/pom.xml"));
    }
    for (String shipped : List.of("alerts", "alertmanager", "dashboards")) {
      Files.createDirectories(project.resolve("deploy/" + shipped));
    }
    Files.copy(
        Shared.projectRoot().resolve("tallywatch"),
        project.resolve("tallywatch"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Path bin = Files.createDirectory(folder.resolve("bin"));
    link = Files.createSymbolicLink(bin.resolve("tw"), Path.of("../my project/tallywatch"));
    Path mvn =
        Files.writeString(
            bin.resolve("mvn"),
            """
            #!/bin/sh
            echo built "$@"
            case $* in
              *operator-glue*) install -D '%1$s' operator-glue/target/tallywatch-operator.jar ;;
              *) install -D '%1$s' app/target/tallywatch.jar ;;
            esac
            """
                .formatted(Program.JAR));
    Files.setPosixFilePermissions(mvn, PosixFilePermissions.fromString("rwx------"));
  }

  private Outcome launch(String javaHome, String options) throws Exception {
    return launch(javaHome, options, "--version");
  }

  private Outcome launch(String javaHome, String options, String word) throws Exception {
    Map<String, String> environment =
        Map.of(
            "PATH", link.getParent() + ":" + System.getenv("PATH"),
            "JAVA_HOME", javaHome,
            "JAVA_OPTS", options);
    return new Program(folder, environment, List.of(link.toString(), word)).finish();
  }

  @Test
  void itBuildsOnlyWhenTheJarIsMissingOrStale() throws Exception {
    String home = System.getProperty("java.home");

    Outcome first = launch(home, "");
    Outcome second = launch(home, "-XX:+UseParallelGC -Xmx64m");
    Files.setLastModifiedTime(project.resolve("core/src/main"), FileTime.from(Instant.now()));
    Outcome third = launch(home, "");

    assertThat(first.succeeded()).startsWith("tallywatch ").hasLineCount(1);
    assertThat(first.err()).contains("built");
    assertThat(second.succeeded()).isEqualTo(first.out());
    assertThat(second.err()).isEmpty();
    assertThat(third.err()).contains("built");
  }

  @Test
  void renderBuildsTheOperatorsJarAlone() throws Exception {
    Outcome outcome = launch(System.getProperty("java.home"), "", "render");

    assertThat(outcome.err()).contains("-pl operator-glue");
    assertThat(project.resolve("app/target")).doesNotExist();
  }

  @Test
  void theEnginesJarSaysWhereTheOperatorIs() throws Exception {
    Program.run(folder, "operator").failedWith(2, "java -jar tallywatch-operator.jar operator");
  }

  @Test
  void aWrongJavaHomeIsNamed() throws Exception {
    Outcome outcome = launch(folder.toString(), "");

    assertThat(outcome.err()).contains("JAVA_HOME").hasLineCount(1);
    assertThat(outcome.status()).isEqualTo(1);
  }
}
