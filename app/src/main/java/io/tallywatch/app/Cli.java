package io.tallywatch.app;

import io.tallywatch.app.bill.CloseCommand;
import io.tallywatch.app.bill.CompareCommand;
import io.tallywatch.app.bill.CostsCommand;
import io.tallywatch.app.bill.ImportCommand;
import io.tallywatch.app.bill.RateCommand;
import io.tallywatch.app.bill.ReportCommand;
import io.tallywatch.app.demo.DemoCommand;
import io.tallywatch.app.detect.DetectCommand;
import io.tallywatch.app.init.InitCommand;
import io.tallywatch.app.ledger.LedgerCommand;
import io.tallywatch.app.run.CheckCommand;
import io.tallywatch.app.run.RunCommand;
import io.tallywatch.console.Commands;
import io.tallywatch.console.Console;
import io.tallywatch.console.Logs;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The engine's commands. */
@Command(
    name = "tallywatch",
    description = "Anomaly detection and rating beside VictoriaMetrics or Prometheus.",
    footer = {
      "",
      "For Kubernetes there are also operator, the controller, and render, what it would make.",
      "With no command, the command is run. Each command has its own --help.",
      "Exit status: 0 done, 1 failed while running, 2 bad usage, config or input."
    })
final class Cli extends Commands {
  private Cli() {}

  /** Returns the exit status. */
  static int execute(List<String> args, Console console) {
    return new Cli().run(args, console);
  }

  @Override
  protected List<Callable<Integer>> commands(Console console, Logs logs) {
    return List.of(
        new DemoCommand(console, logs),
        new InitCommand(console),
        new RunCommand(console, logs),
        new CheckCommand(console),
        new DetectCommand(console),
        new RateCommand(console),
        new ReportCommand(console),
        new CostsCommand(console),
        new CloseCommand(console),
        new ImportCommand(console),
        new CompareCommand(console),
        new LedgerCommand(console));
  }

  @Override
  protected List<String> normalize(List<String> args, CommandLine line) {
    return Arguments.normalize(args, line);
  }
}
