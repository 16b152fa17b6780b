package io.tallywatch.engine;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Policy;
import io.tallywatch.models.Reason;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One group's detector under the rules that all models share: warm-up, NaN and the policies. */
final class Group {
  private final GroupModel model;
  private final GroupDetector detector;
  private final List<Channel> members;
  private int warmupLeft;

  /** For a joint model, {@code members} is the set that it will always have; peers may change. */
  Group(GroupModel model, List<Channel> members) {
    this.model = model;
    this.members = Outputs.isJoint(model) ? members : List.of();
    List<Context> contexts =
        members.stream()
            .limit(Outputs.isJoint(model) ? members.size() : 1)
            .map(member -> member.input().context())
            .toList();
    detector = model.newDetector(contexts);
    warmupLeft = model.warmupSamples();
  }

  /** A joint model's channels. */
  List<Channel> members() {
    return members;
  }

  /** Fits on all the frames, and tells whether they held anything to fit on. */
  boolean fit(Frames frames) {
    Reading reading = new Reading(frames);
    boolean learned = false;
    while (frames.next()) {
      if (reading.load()) {
        detector.learn(frames.time(), reading.values);
        warmupLeft = Math.max(0, warmupLeft - 1);
        learned = true;
      }
    }
    if (learned) {
      detector.fit();
    }
    return learned;
  }

  /** The detector's view of one pass's frames. */
  final class Reading {
    private final Frames frames;

    /** For each of the detector's channels, its place among the frames' or -1. */
    private final int[] places;

    private final double[] values;
    private final Estimate[] estimates;
    private final Estimate joint = new Estimate(model);

    Reading(Frames frames) {
      this.frames = frames;
      places =
          members.isEmpty()
              ? IntStream.range(0, frames.channels().size()).toArray()
              : members.stream().mapToInt(frames.channels()::indexOf).toArray();
      values = new double[places.length];
      estimates =
          Stream.generate(() -> new Estimate(model)).limit(places.length).toArray(Estimate[]::new);
    }

    /** Whether the present frame holds exactly the channels that the detector takes. */
    boolean matches() {
      if (members.isEmpty()) {
        return true;
      }
      int present = 0;
      for (int i = 0; i < frames.channels().size(); i++) {
        present += frames.has(i) ? 1 : 0;
      }
      for (int place : places) {
        if (place < 0 || !frames.has(place)) {
          return false;
        }
      }
      return present == places.length;
    }

    /** Scores the present frame, which {@link #matches}. */
    void score() {
      joint.clear();
      for (Estimate estimate : estimates) {
        estimate.clear();
      }
      boolean any = load();
      if (any) {
        detector.score(frames.time(), values, estimates, joint);
        joint.setWarmingUp(warmupLeft);
        warmupLeft = Math.max(0, warmupLeft - 1);
      }
      double outside = Double.NaN;
      for (int i = 0; i < places.length; i++) {
        estimates[i].setWarmingUp(joint.warmupLeft());
        Policy policy = frames.channels().get(places[i]).input().policy();
        policy.apply(frames.value(places[i]), estimates[i]);
        if (estimates[i].reason() == Reason.OUTSIDE_DATA_RANGE
            && !(outside > policy.outsideScore())) {
          outside = policy.outsideScore();
        }
      }
      // The joint score has no value of its own; the stand-in only says whether there was one.
      Policy.DEFAULT.apply(any ? 0 : Double.NaN, joint);
      if (outside > joint.score()) {
        joint.setScore(outside);
        joint.setReason(Reason.OUTSIDE_DATA_RANGE);
      }
    }

    int size() {
      return places.length;
    }

    Channel channel(int index) {
      return frames.channels().get(places[index]);
    }

    boolean has(int index) {
      return frames.has(places[index]);
    }

    Estimate estimate(int index) {
      return estimates[index];
    }

    Estimate joint() {
      return joint;
    }

    /** Fills the values from the present frame, and tells whether any is finite. */
    private boolean load() {
      boolean any = false;
      for (int i = 0; i < places.length; i++) {
        double value = frames.value(places[i]);
        values[i] = Double.isFinite(value) ? value : Double.NaN;
        any |= Double.isFinite(value);
      }
      return any;
    }
  }
}
