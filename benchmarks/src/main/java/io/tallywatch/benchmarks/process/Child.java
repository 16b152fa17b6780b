package io.tallywatch.benchmarks.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A program under measurement. Only one may end at a time, or their CPU times would mix. */
final class Child implements AutoCloseable {
  /** Linux counts in these, whatever the kernel's tick. */
  private static final double TICKS_PER_SECOND = 100;

  private final List<String> command;
  private final Path output = Files.createTempFile("tallywatch-bench", ".out");
  private final Path errors = Files.createTempFile("tallywatch-bench", ".err");
  private final double cpuOfEarlierChildren = cpuOfEndedChildren();
  private final Process process;

  Child(String javaOptions, Object... words) throws IOException {
    command = Arrays.stream(words).map(String::valueOf).toList();
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
    builder.environment().put("JAVA_OPTS", javaOptions);
    // These pin an older, slower kernel, which would flatter us beside numpy.
    builder.environment().keySet().removeAll(List.of("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"));
    process = builder.start();
  }

  /** Runs a program that prints one JSON object. */
  static JsonNode json(Object... words) throws IOException, InterruptedException {
    try (Child child = new Child("", words)) {
      child.finish();
      return new ObjectMapper().readTree(child.output.toFile());
    }
  }

  long pid() {
    return process.pid();
  }

  /** The CPU seconds of all its threads so far, user and system. */
  double cpuSoFar() throws IOException {
    requireAlive();
    return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
  }

  void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw failure();
    }
  }

  String log() throws IOException {
    return Files.readString(errors);
  }

  long peakResidentMib() throws IOException {
    String status = Files.readString(Path.of("/proc/" + pid(), "status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) >> 10;
  }

  /** Has a JVM that logs its collections to {@code gcLog} make a full one. */
  int liveHeapMib(Path gcLog) throws IOException, InterruptedException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    try (Child collection = new Child("", jcmd, pid(), "GC.run")) {
      collection.finish();
    }
    List<Integer> heaps = Pipeline.heapsMib(gcLog);
    return heaps.get(heaps.size() - 1);
  }

  /** Waits for a clean exit, and returns the CPU seconds used. */
  double finish() throws IOException, InterruptedException {
    if (process.waitFor() != 0) {
      throw failure();
    }
    return cpuOfEndedChildren() - cpuOfEarlierChildren;
  }

  private IOException failure() throws IOException {
    return new IOException("%s exited with %d:%n%s".formatted(command, process.exitValue(), log()));
  }

  private static double cpuOfEndedChildren() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_PER_SECOND;
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    Files.delete(output);
    Files.delete(errors);
  }
}
