package io.tallywatch.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A built JAR, or any command, as a process of its own. */
public final class Program implements AutoCloseable {
  public static final Path JAR = Shared.projectRoot().resolve("app/target/tallywatch.jar");
  public static final Path OPERATOR_JAR =
      Shared.projectRoot().resolve("operator-glue/target/tallywatch-operator.jar");

  private static final Pattern LISTENING = Pattern.compile("listening on (https?://127\\S+)\n");
  private static final Map<String, String> C_LOCALE = Map.of("LC_ALL", "C");

  private final Path out;
  private final Path err;
  private final Process process;

  public Program(Path folder, Map<String, String> environment, List<String> command)
      throws IOException {
    out = Files.createTempFile(folder, "out", ".log");
    err = Files.createTempFile(folder, "err", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // The JVM announces these on standard error.
    List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS").forEach(builder.environment()::remove);
    builder.environment().putAll(environment);
    process = builder.start();
  }

  public static Program start(Path folder, Object... args) throws IOException {
    return startWithHeap("256m", folder, args);
  }

  public static Program startWithHeap(String heap, Path folder, Object... args) throws IOException {
    return new Program(folder, C_LOCALE, command(JAR, heap, args));
  }

  /** Starts it through a command that sets up a limit and then becomes its arguments. */
  public static Program startUnder(List<String> wrapper, Path folder, Object... args)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(command(JAR, "256m", args));
    return new Program(folder, C_LOCALE, command);
  }

  /** Starts the operator's JAR, in the heap that it promises to need. */
  public static Program operator(Path folder, Map<String, String> environment, Object... args)
      throws IOException {
    return new Program(folder, environment, command(OPERATOR_JAR, "128m", args));
  }

  public static List<String> command(Path jar, String heap, Object... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx" + heap));
    command.addAll(List.of("-XX:-UsePerfData", "-jar", jar.toString()));
    Stream.of(args).map(String::valueOf).forEach(command::add);
    return command;
  }

  public static Outcome run(Path folder, Object... args) throws IOException, InterruptedException {
    return start(folder, args).finish();
  }

  /** Where a program on PATH is. */
  public static Path find(String program) {
    return Server.find(program);
  }

  public static List<String> urlsIn(String log) {
    return LISTENING.matcher(log).results().map(match -> match.group(1)).toList();
  }

  public String log() throws IOException {
    return Files.readString(err);
  }

  /** Waits until it listens. */
  public String url() throws IOException {
    Eventually.holds(() -> assertThat(urlsIn(log())).as(log()).isNotEmpty());
    return urlsIn(log()).get(0);
  }

  /** Waits for a line of the log that has all these words. */
  public void awaitLog(String... words) {
    Eventually.holds(
        () ->
            assertThat(log().lines()).anyMatch(line -> Stream.of(words).allMatch(line::contains)));
  }

  /** Sends SIGKILL, and checks that nothing else had ended it. */
  public void kill() throws IOException {
    close();
    assertThat(process.exitValue()).as("status; its log: %s", log()).isEqualTo(128 + 9);
  }

  public Outcome terminate() throws IOException, InterruptedException {
    process.destroy();
    return finish();
  }

  public Outcome finish() throws IOException, InterruptedException {
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ends; its log: %s", log()).isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), log());
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
