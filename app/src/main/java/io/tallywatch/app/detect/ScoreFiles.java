package io.tallywatch.app.detect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.tallywatch.console.Failures;
import io.tallywatch.console.Words;
import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.Labels;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.engine.ScoredSeries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder given by {@code --out}. An input of one series gives {@code STEM.csv}; one of several
 * gives {@code STEM/series-N.csv} and {@code STEM/index.csv}.
 */
final class ScoreFiles {
  private static final List<String> STANDARD =
      List.of("y", "yhat", "yhat_lower", "yhat_upper", "anomaly_score");
  private static final String HEADER = "timestamp," + String.join(",", STANDARD);
  private static final String INDEX_HEADER = "file,labels";
  private static final Pattern PART = Pattern.compile("(index|series-\\d+)\\.csv");

  private final Path folder;
  private final List<String> columns;
  private final boolean hasBand;

  /** Any of {@code outputs} that is not a standard column follows those. */
  ScoreFiles(Path folder, List<String> outputs, boolean hasBand) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw Failures.usage("--out %s is a file; name a folder".formatted(folder));
    }
    this.folder = folder;
    this.hasBand = hasBand;
    columns = Stream.concat(STANDARD.stream(), outputs.stream()).distinct().toList();
  }

  /** Refuses any clash, however many series each input turns out to hold. */
  void checkRoomFor(List<InputFile> inputs) {
    Map<Path, InputFile> singles = new HashMap<>();
    Map<Path, InputFile> folders = new HashMap<>();
    for (InputFile input : inputs) {
      Path single = place(single(input.stem()));
      InputFile other = singles.put(single, input);
      if (other != null) {
        throw clash(other, input, single);
      }
      folders.put(real(folder.resolve(input.stem())), input);
    }
    for (InputFile input : inputs) {
      Path single = place(single(input.stem()));
      InputFile other = isPart(single) ? folders.get(single.getParent()) : null;
      if (other != null) {
        throw clash(other, input, single);
      }
      for (Path path : List.of(place(input.path()), real(input.path()))) {
        if (singles.containsKey(path) || (isPart(path) && folders.containsKey(path.getParent()))) {
          throw Failures.usage(
              "--out %s would overwrite the input %s; name another folder"
                  .formatted(folder, input.path()));
        }
      }
    }
  }

  /** Whether a folder has no data of the user's, so that a walk may pass it by. */
  static boolean holdsOnlyResults(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".csv")).toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          String start = new String(in.readNBytes(HEADER.length()), UTF_8);
          if (!start.equals(HEADER) && !start.startsWith(INDEX_HEADER)) {
            return false;
          }
        }
      }
      return true;
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  void writeSingle(String stem, ScoredSeries series) {
    write(single(stem), out -> writeRows(series, out));
  }

  /** Writes one of several series; they are numbered from 1. */
  void writePart(String stem, int number, ScoredSeries series) {
    write(folder.resolve(stem).resolve(partName(number)), out -> writeRows(series, out));
  }

  void writeIndex(String stem, List<Labels> parts) {
    write(
        folder.resolve(stem).resolve("index.csv"),
        out -> {
          out.write(INDEX_HEADER + "\n");
          try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out)) {
            for (int i = 0; i < parts.size(); i++) {
              csv.writeRecord(partName(i + 1), selector(parts.get(i)));
            }
          }
        });
  }

  /** Always starts with a brace, so that no spreadsheet takes it for a formula or a number. */
  private static String selector(Labels labels) {
    List<String> pairs = new ArrayList<>();
    labels
        .toMap()
        .forEach(
            (name, value) -> {
              // Under any other name, Labels writes the pair in braces and escapes it.
              String pair = Labels.of("_" + name, value).toString();
              pairs.add(pair.substring(2, pair.length() - 1));
            });
    return "{" + String.join(",", pairs) + "}";
  }

  private void writeRows(ScoredSeries series, Writer out) throws IOException {
    int[] outputs =
        columns.stream()
            .mapToInt(
                name -> hasBand || !name.startsWith("yhat") ? series.outputs().indexOf(name) : -1)
            .toArray();
    StringBuilder line = new StringBuilder("timestamp," + String.join(",", columns) + "\n");
    for (int row = 0; row < series.size(); row++) {
      long time = series.get(row).time();
      if (time % 1000 == 0) {
        line.append(time / 1000);
      } else {
        line.append(Words.exact(BigDecimal.valueOf(time, 3)));
      }
      for (int output : outputs) {
        double value = output < 0 ? Double.NaN : series.value(output, row);
        // The shortest text that reads back exactly, several times faster than Java 17's own.
        line.append(',').append(NumberOutput.toString(value, true));
      }
      out.append(line.append('\n'));
      line.setLength(0);
    }
    out.append(line);
  }

  private interface Content {
    void writeTo(Writer out) throws IOException;
  }

  private static void write(Path file, Content content) {
    try {
      Path parent = Objects.requireNonNull(file.toAbsolutePath().getParent());
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      // Writing into the old file would follow a link, perhaps to an input.
      Files.deleteIfExists(file);
      try (Writer out = Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW)) {
        content.writeTo(out);
      }
    } catch (IOException e) {
      throw unwritable(file, e);
    } catch (UncheckedIOException e) {
      throw unwritable(file, Objects.requireNonNull(e.getCause()));
    }
  }

  private Path single(String stem) {
    return folder.resolve(stem + ".csv");
  }

  private static String partName(int number) {
    return "series-" + number + ".csv";
  }

  private static boolean isPart(Path file) {
    return PART.matcher(String.valueOf(file.getFileName())).matches();
  }

  /** The directory entry that a path names, even if that is a link. */
  private static Path place(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    return parent == null ? absolute : real(parent).resolve(absolute.getFileName()).normalize();
  }

  /** Follows links as far as the path exists. */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return place(path);
    }
  }

  private static TallywatchException clash(InputFile first, InputFile second, Path file) {
    return Failures.usage(
        "the results of %s and %s would both go to %s; rename one, or name a folder that holds both"
            .formatted(first.path(), second.path(), file));
  }

  private static TallywatchException unwritable(Path file, IOException cause) {
    return new TallywatchException(
        ErrorKind.UNAVAILABLE,
        "cannot write %s: %s".formatted(file, Failures.reason(cause)),
        cause);
  }
}
