package io.tallywatch.models.forest;

import io.tallywatch.models.internal.Linear;
import io.tallywatch.models.internal.calendar.ZoneOffsets;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns the values of some channels at one time into a row of features, and that into a score. */
final class Isolation {
  /** The isolation of a point that lies as deep as the average one. */
  private static final double AUTO_THRESHOLD = 0.5;

  private final ForestSettings settings;
  private final ZoneOffsets offsets;

  /** The channels, then a sine and a cosine for each cycle. */
  private final double[] row;

  private final double[] medians;

  /** For each channel, the only value that any tree saw, or NaN if they saw several. */
  private final double[] constants;

  /** The fit window, one array a feature; let go after the fit. */
  private double[][] columns;

  private int size;
  private Forest forest = new Forest();
  private double threshold = AUTO_THRESHOLD;

  Isolation(ForestSettings settings, int channels, ZoneId zone) {
    this.settings = settings;
    offsets = new ZoneOffsets(zone);
    row = new double[channels + 2 * settings.cycles().size()];
    medians = new double[channels];
    constants = new double[channels];
    Arrays.fill(medians, Double.NaN);
    columns = new double[row.length][0];
  }

  /** NaN for a channel that had no value in the fit window. */
  double median(int channel) {
    return medians[channel];
  }

  void learn(long time, double[] values) {
    System.arraycopy(values, 0, row, 0, medians.length);
    setCalendar(time);
    for (int feature = 0; feature < row.length; feature++) {
      if (size == columns[feature].length) {
        columns[feature] = Arrays.copyOf(columns[feature], 2 * size + 64);
      }
      columns[feature][size] = row[feature];
    }
    size++;
  }

  void fit() {
    for (int channel = 0; channel < medians.length; channel++) {
      fillWithMedian(channel);
    }
    Grower grower = new Grower(settings, columns, size);
    forest = grower.grow();
    Arrays.setAll(constants, grower::onlyValue);
    if (settings.contamination() > 0) {
      double[] isolations = IntStream.range(0, size).mapToDouble(this::isolationOfRow).toArray();
      threshold = quantile(isolations, 1 - settings.contamination());
    }
    columns = new double[row.length][0];
    size = 0;
  }

  double score(long time, double[] values) {
    boolean varies = false;
    for (int channel = 0; channel < medians.length; channel++) {
      if (Double.isNaN(medians[channel])) {
        continue;
      }
      row[channel] = Double.isNaN(values[channel]) ? medians[channel] : values[channel];
      if (Double.isNaN(constants[channel])) {
        varies = true;
      } else if (!Double.isNaN(values[channel]) && values[channel] != constants[channel]) {
        // No tree cuts on a constant, yet any cut at all would set this point apart.
        return 1 / threshold;
      }
    }
    if (!varies) {
      return 0;
    }
    setCalendar(time);
    return forest.isolation(row) / threshold;
  }

  private void setCalendar(long time) {
    for (int i = 0; i < settings.cycles().size(); i++) {
      double angle = settings.cycles().get(i).angle(time + offsets.at(time));
      row[medians.length + 2 * i] = Math.sin(angle);
      row[medians.length + 2 * i + 1] = Math.cos(angle);
    }
  }

  private void fillWithMedian(int channel) {
    double[] column = columns[channel];
    double[] known = Arrays.stream(column, 0, size).filter(Double::isFinite).toArray();
    if (known.length == 0) {
      Arrays.fill(column, 0);
      return;
    }
    medians[channel] = quantile(known, 0.5);
    for (int i = 0; i < size; i++) {
      if (Double.isNaN(column[i])) {
        column[i] = medians[channel];
      }
    }
  }

  private double isolationOfRow(int index) {
    for (int feature = 0; feature < row.length; feature++) {
      row[feature] = columns[feature][index];
    }
    return forest.isolation(row);
  }

  /** Sorts {@code values}. */
  private static double quantile(double[] values, double share) {
    Arrays.sort(values);
    double rank = share * (values.length - 1);
    int below = (int) rank;
    return Linear.between(values[below], values[(int) Math.ceil(rank)], rank - below);
  }

  void save(DataOutput out) throws IOException {
    out.writeDouble(threshold);
    for (int channel = 0; channel < medians.length; channel++) {
      out.writeDouble(medians[channel]);
      out.writeDouble(constants[channel]);
    }
    forest.save(out);
  }

  void restore(DataInput in) throws IOException {
    threshold = in.readDouble();
    for (int channel = 0; channel < medians.length; channel++) {
      medians[channel] = in.readDouble();
      constants[channel] = in.readDouble();
    }
    forest = Forest.read(in);
  }
}
