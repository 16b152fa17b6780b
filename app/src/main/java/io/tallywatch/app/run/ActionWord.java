package io.tallywatch.app.run;

import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Takes a command's first word, which picocli would otherwise count among the configs too. */
public final class ActionWord implements IParameterPreprocessor {
  /** A command whose first word says what to do. */
  public interface Taker {
    void take(String word);
  }

  @Override
  @SuppressWarnings("JdkObsolete")
  public boolean preprocess(
      Stack<String> args, CommandSpec spec, ArgSpec none, Map<String, Object> info) {
    int dashes = args.lastIndexOf("--");
    if (dashes > 0) {
      ((Taker) spec.userObject()).take(args.remove(dashes - 1));
    }
    return false;
  }
}
