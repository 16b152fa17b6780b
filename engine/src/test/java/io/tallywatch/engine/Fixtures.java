package io.tallywatch.engine;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Query;
import io.tallywatch.core.Sink;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Context;
import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Lifecycle;
import io.tallywatch.models.Model;
import io.tallywatch.models.Models;
import io.tallywatch.models.SeriesModel;
import io.tallywatch.models.Stateful;
import java.io.DataInput;
import java.io.DataOutput;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Short names for test data, and models whose outputs show what they were fed. */
final class Fixtures {
  static final long MINUTE = 60_000;
  static final Query CPU = Query.of("cpu", "cpu", minutes(1));
  static final Query RAM = Query.of("ram", "ram", minutes(1));
  static final Labels A = Labels.of("__name__", "load", "host", "a");
  static final Labels B = Labels.of("__name__", "load", "host", "b");
  static final Model ZSCORE = Models.load().create("zscore_online", Map.of());

  /** The value on which the test models throw. */
  static final double POISON = -666;

  private Fixtures() {}

  static Duration minutes(long count) {
    return Duration.ofMinutes(count);
  }

  static TimeRange range(long fromMinute, long toMinute) {
    return new TimeRange(fromMinute * MINUTE, toMinute * MINUTE);
  }

  static List<Long> each(long from, long to) {
    return LongStream.rangeClosed(from, to).boxed().toList();
  }

  static List<JobStatus> run(Source source, Sink sink, Watch... watches) {
    Engine.Builder builder = Engine.builder().source(source).sink(sink);
    Arrays.stream(watches).forEach(builder::watch);
    return run(builder);
  }

  static List<JobStatus> run(Engine.Builder builder) {
    try (Engine engine = builder.build()) {
      engine.start();
      engine.await();
      return engine.status();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private abstract static class Unsaved implements Stateful {
    @Override
    public void save(DataOutput out) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void restore(DataInput in, int version) {
      throw new UnsupportedOperationException();
    }
  }

  /** Its yhat is the number of points learned, and its extra output their sum. */
  record Counting(Lifecycle lifecycle) implements SeriesModel {
    @Override
    public List<String> extras() {
      return List.of("sum");
    }

    @Override
    public List<String> forecasts() {
      return List.of("1h");
    }

    @Override
    public Detector newDetector(Context context) {
      class Counter extends Unsaved implements Detector {
        int count;
        double sum;

        @Override
        public void learn(long time, double value) {
          if (value == POISON) {
            throw new IllegalStateException("poison");
          }
          count++;
          sum += value;
        }

        @Override
        public void score(long time, double value, Estimate estimate) {
          estimate.setBand(count, count - 1, count + 1);
          estimate.setForecast(0, count + 60, count + 59, count + 61);
          estimate.setExtra(0, sum);
          if (lifecycle != Lifecycle.OFFLINE) {
            learn(time, value);
          }
        }
      }
      return new Counter();
    }
  }

  /** Each channel's yhat is the group's mean now; the joint score counts the times learned. */
  record Together(GroupModel.Kind kind, Lifecycle lifecycle) implements GroupModel {
    @Override
    public GroupDetector newDetector(List<Context> contexts) {
      class Mean extends Unsaved implements GroupDetector {
        int count;

        @Override
        public void learn(long time, double[] values) {
          count++;
        }

        @Override
        public void score(long time, double[] values, Estimate[] channels, Estimate joint) {
          double mean = Arrays.stream(values).filter(Double::isFinite).average().orElseThrow();
          Arrays.stream(channels).forEach(channel -> channel.setBand(mean, mean - 1, mean + 1));
          joint.setScore(count);
          count += lifecycle == Lifecycle.OFFLINE ? 0 : 1;
        }
      }
      return new Mean();
    }
  }
}
