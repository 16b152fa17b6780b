package io.tallywatch.reader.file;

import io.tallywatch.core.Series;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Reads a CSV or VictoriaMetrics JSON-line file, plain or gzipped, whatever its name.
 *
 * <pre>{@code
 * for (Series series : SeriesFiles.read(Path.of("cpu.csv"), FileOptions.DEFAULT)) {
 *   System.out.println(series.labels() + " has " + series.size() + " points");
 * }
 * }</pre>
 */
public final class SeriesFiles {
  private SeriesFiles() {}

  /**
   * Returns at least one series, in the order in which they first appear. Each has one point for
   * each of its rows, oldest first; an empty value is NaN, and repeated times are all kept.
   *
   * @throws io.tallywatch.core.TallywatchException of kind {@code BAD_INPUT}, if any of the file
   *     cannot be read, or could be read in two ways
   */
  public static List<Series> read(Path path, FileOptions options) {
    return read(path, options, Runtime.getRuntime().maxMemory());
  }

  static List<Series> read(Path path, FileOptions options, long heapBytes) {
    TextFile file = new TextFile(path, options.charset());
    Budget budget = new Budget(file, heapBytes);
    try {
      String head = file.head();
      if (!JsonLines.isStartOf(head)) {
        return CsvTable.read(file, head, options, budget);
      }
      warnOfCsvOptions(file, options);
      return JsonLines.read(file, budget);
    } catch (IOException e) {
      throw file.error(e);
    } catch (UncheckedIOException e) {
      throw file.error(Objects.requireNonNull(e.getCause()));
    } catch (OutOfMemoryError e) {
      // The budget cannot know what else is on the heap. All that was read is garbage by now.
      throw file.error(
          "the file does not fit in memory; split it, or give Java a larger heap (-Xmx)");
    }
  }

  private static void warnOfCsvOptions(TextFile file, FileOptions options) {
    for (Option option : Option.values()) {
      boolean unused =
          switch (option) {
            case DATE_ORDER -> options.dateOrder() != null;
            case DECIMAL -> options.decimalMark() != null;
            case TIME_COLUMN -> options.timeColumn() != null;
            case VALUE_COLUMN -> !options.valueColumns().isEmpty();
            case TZ -> !options.zone().normalized().equals(FileOptions.DEFAULT.zone());
            case ENCODING -> false;
          };
      if (unused) {
        file.warn(option + " has no effect on JSON lines");
      }
    }
  }
}
