package io.tallywatch.app;

import io.tallywatch.app.console.Console;
import io.tallywatch.app.console.Failures;
import io.tallywatch.app.console.LastingLogManager;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Joins the command line to the process: its streams, environment, signals and exit status. */
public final class Main {
  /** Longer than an engine takes to close, and within Kubernetes' default grace period. */
  private static final int STOP_SECONDS = 25;

  private Main() {}

  public static void main(String[] args) {
    System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
    Locale.setDefault(Locale.ROOT);
    Console console =
        new Console(
            System.getenv(),
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("tallywatch.terminal"));
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> onSignal(console, status)));
    status.complete(Cli.execute(List.of(args), console));
    System.exit(status.join());
  }

  private static void onSignal(Console console, CompletableFuture<Integer> status) {
    if (!status.isDone() && console.stop().request()) {
      // Left alone, the JVM would report a clean stop as status 143.
      Runtime.getRuntime()
          .halt(status.completeOnTimeout(Failures.FAILED, STOP_SECONDS, TimeUnit.SECONDS).join());
    }
  }
}
