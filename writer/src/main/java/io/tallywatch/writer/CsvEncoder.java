package io.tallywatch.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallywatch.core.Batch;
import io.tallywatch.core.Labels;
import io.tallywatch.writer.internal.Numbers;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes batches as CSV, one row for each value. */
final class CsvEncoder {
  private CsvEncoder() {}

  static void encode(Batch batch, boolean withHeader, OutputStream target) throws IOException {
    OutputStream out = new BufferedOutputStream(target, 64 * 1024);
    if (withHeader) {
      out.write("timestamp,name,labels,value\n".getBytes(UTF_8));
    }
    byte[] number = new byte[Numbers.ROOM];
    for (Batch.Entry entry : batch) {
      String labels = cell(entry.labels().toString());
      for (int output = 0; output < entry.names().size(); output++) {
        String name = cell(Labels.of(Labels.NAME, entry.names().get(output)).toString());
        byte[] middle = (',' + name + ',' + labels + ',').getBytes(UTF_8);
        for (int point = 0; point < entry.size(); point++) {
          double value = entry.value(output, point);
          if (Double.isFinite(value)) {
            out.write(number, 0, Numbers.write(entry.time(point) / 1000.0, number, 0));
            out.write(middle);
            out.write(number, 0, Numbers.write(value, number, 0));
            out.write('\n');
          }
        }
      }
    }
    out.flush();
  }

  /**
   * Quotes PromQL text so that no spreadsheet runs it. Some split rows at semicolons, quoted or
   * not, so those take PromQL's escape.
   */
  private static String cell(String text) {
    String guard = "=+-@ ".indexOf(text.charAt(0)) >= 0 ? "'" : "";
    return '"' + guard + text.replace(";", "\\x3b").replace("\"", "\"\"") + '"';
  }
}
