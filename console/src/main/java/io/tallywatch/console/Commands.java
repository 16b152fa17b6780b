package io.tallywatch.console;

import io.tallywatch.models.internal.Scalars;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Parses a command line, runs its command, and turns any failure into a message and a status. */
public abstract class Commands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean help;

  @Option(
      names = "--version",
      versionHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print the version.")
  boolean version;

  @Option(
      names = {"--log-level", "--loggerLevel", "--log_level"},
      paramLabel = "LEVEL",
      scope = ScopeType.INHERIT,
      description = "DEBUG, INFO (default), WARNING, ERROR or FATAL. DEBUG adds stack traces.")
  @Nullable String logLevel;

  @Option(
      names = {"--log-format", "--loggerFormat"},
      paramLabel = "FORMAT",
      scope = ScopeType.INHERIT,
      description = "text (default), or json for one object a line on standard error.")
  LogFormat logFormat = LogFormat.TEXT;

  /** The subcommands, each a {@code Callable} that gives the exit status. */
  protected abstract List<Callable<Integer>> commands(Console console, Logs logs);

  /** The words to parse in place of {@code args}. */
  protected abstract List<String> normalize(List<String> args, CommandLine line);

  /** Returns the exit status. */
  public final int run(List<String> args, Console console) {
    try (Logs logs = new Logs(console)) {
      try {
        int status = dispatch(args, console, logs);
        if (console.out().checkError()) {
          console.error(Console.OUTPUT_LOST);
          return Failures.FAILED;
        }
        return status;
      } catch (ParameterException e) {
        String command = e.getCommandLine().getCommandSpec().qualifiedName();
        console.error("%s (see '%s --help')".formatted(e.getMessage(), command));
        return Failures.BAD_USAGE;
      } catch (Exception | VirtualMachineError | LinkageError e) {
        return Failures.report(e, console);
      }
    }
  }

  private int dispatch(List<String> args, Console console, Logs logs) throws Exception {
    CommandLine line = new CommandLine(this);
    commands(console, logs).forEach(line::addSubcommand);
    line.registerConverter(Duration.class, converter(Scalars::duration))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setPosixClusteredShortOptionsAllowed(false)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100);
    ParseResult top = line.parseArgs(normalize(args, line).toArray(String[]::new));
    CommandLine chosen = (top.hasSubcommand() ? top.subcommand() : top).commandSpec().commandLine();
    if (help) {
      chosen.usage(console.out(), Ansi.OFF);
      return 0;
    }
    if (version) {
      console.out().println("tallywatch %s (build %s)".formatted(Version.text(), Version.build()));
      return 0;
    }
    console.setFormat(logFormat);
    if (logLevel != null) {
      logs.setLevel(logLevel);
    }
    return chosen.<Callable<Integer>>getCommand().call();
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
