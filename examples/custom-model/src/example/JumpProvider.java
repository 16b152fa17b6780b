package example;

import io.tallywatch.models.Detector;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.SeriesModel;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Provides {@code jump}, which flags a point that is over {@code max_jump} from the one before. */
public final class JumpProvider implements ModelProvider {
  @Override
  public String name() {
    return "jump";
  }

  @Override
  public Model create(Parameters parameters) {
    double maxJump = parameters.number("max_jump", 1);
    parameters.require("max_jump", maxJump > 0, "must be above 0");
    return (SeriesModel) context -> new JumpDetector(maxJump);
  }

  private static final class JumpDetector implements Detector {
    private final double maxJump;
    private double last = Double.NaN;

    JumpDetector(double maxJump) {
      this.maxJump = maxJump;
    }

    @Override
    public void learn(long time, double value) {
      last = value;
    }

    @Override
    public void score(long time, double value, Estimate estimate) {
      if (Double.isNaN(last)) {
        estimate.setWarmingUp(1);
      } else {
        estimate.setBand(last, last - maxJump, last + maxJump);
      }
      learn(time, value);
    }

    @Override
    public void save(DataOutput out) throws IOException {
      out.writeDouble(last);
    }

    @Override
    public void restore(DataInput in, int version) throws IOException {
      last = in.readDouble();
    }
  }
}
