package io.tallywatch.reader.file;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settles what a file cannot say about itself.
 *
 * <pre>{@code
 * FileOptions.DEFAULT.withDateOrder(DateOrder.DAY_FIRST).withZone(ZoneId.of("Europe/Berlin"));
 * }</pre>
 *
 * @param dateOrder how to read 01/02/2024; null leaves it to the column's other dates
 * @param decimalMark how to read 1,234; null leaves it to the column's other numbers
 * @param zone the zone of times that carry no offset
 * @param timeColumn a header, or a position counted from 1; null finds the column
 * @param valueColumns headers or positions; empty takes every column of numbers
 * @param charset the file's encoding
 */
public record FileOptions(
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    ZoneId zone,
    @Nullable String timeColumn,
    List<String> valueColumns,
    Charset charset) {
  /** UTC and UTF-8, with all else taken from the file. */
  public static final FileOptions DEFAULT =
      new FileOptions(null, null, ZoneOffset.UTC, null, List.of(), StandardCharsets.UTF_8);

  public FileOptions {
    valueColumns = List.copyOf(valueColumns);
  }

  public FileOptions withDateOrder(@Nullable DateOrder dateOrder) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  public FileOptions withDecimalMark(@Nullable DecimalMark decimalMark) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  public FileOptions withZone(ZoneId zone) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  public FileOptions withTimeColumn(@Nullable String timeColumn) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  public FileOptions withValueColumns(List<String> valueColumns) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  public FileOptions withCharset(Charset charset) {
    return new FileOptions(dateOrder, decimalMark, zone, timeColumn, valueColumns, charset);
  }

  /** Which comes first in a date whose year comes last. */
  public enum DateOrder {
    /** {@code dmy}: 01/02/2024 is in February. */
    DAY_FIRST,
    /** {@code mdy}: 01/02/2024 is in January. */
    MONTH_FIRST
  }

  /** What stands before a number's fraction. */
  public enum DecimalMark {
    /** 1,234.5 */
    POINT,
    /** 1.234,5 */
    COMMA
  }
}
