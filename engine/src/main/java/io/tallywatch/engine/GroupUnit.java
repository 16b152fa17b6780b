package io.tallywatch.engine;

import static java.util.stream.Collectors.joining;

import io.tallywatch.core.Labels;
import io.tallywatch.core.Series;
import io.tallywatch.core.Source;
import io.tallywatch.core.TimeRange;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Lifecycle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A detector for each group of series. A pass is spooled, since a group needs all its channels. */
final class GroupUnit implements Unit {
  private final Watch watch;
  private final GroupModel model;
  private final List<Input> inputs;
  private final Outputs outputs;
  private final Workbench bench;
  private Generation current;

  GroupUnit(Watch watch, GroupModel model, Outputs outputs, Workbench bench) {
    this.watch = watch;
    this.model = model;
    this.inputs = watch.inputs();
    this.outputs = outputs;
    this.bench = bench;
    current = new Generation();
  }

  @Override
  public Lifecycle lifecycle() {
    return model.lifecycle();
  }

  @Override
  public List<Input> inputs() {
    return inputs;
  }

  @Override
  public Pass fit(TimeRange window) {
    return new Gathering(
        window,
        groups -> {
          Generation fresh = new Generation();
          bench.fitEach(groups.entrySet(), group -> fresh.fit(group.getKey(), group.getValue()));
          current = fresh;
        });
  }

  @Override
  public Pass score(TimeRange range) {
    return new Gathering(range, groups -> groups.forEach(current::score));
  }

  /** A query's fields are channels of a joint model, but no peers of each other. */
  private boolean divides(String label) {
    return watch.groupBy().contains(label)
        || (label.equals(Source.FIELD) && !Outputs.isJoint(model));
  }

  /** Spools a read, then hands it over by group. */
  private final class Gathering implements Pass {
    private final Spool spool;
    private final Map<Channel, Spool.Track> tracks = new TreeMap<>();
    private final Consumer<Map<Labels, SortedMap<Channel, Spool.Track>>> then;

    Gathering(TimeRange range, Consumer<Map<Labels, SortedMap<Channel, Spool.Track>>> then) {
      this.spool = new Spool(bench.spoolDirectory(), range);
      this.then = then;
    }

    @Override
    public void accept(Input input, Series piece) {
      tracks
          .computeIfAbsent(new Channel(input, piece.labels()), c -> spool.newTrack())
          .append(piece);
    }

    @Override
    public void finish() {
      Map<Labels, SortedMap<Channel, Spool.Track>> groups = new TreeMap<>();
      tracks.forEach(
          (channel, track) -> {
            if (!track.isEmpty()) {
              Map<String, String> key = new HashMap<>(channel.labels().toMap());
              key.keySet().removeIf(name -> !divides(name));
              groups.computeIfAbsent(Labels.of(key), k -> new TreeMap<>()).put(channel, track);
            }
          });
      then.accept(groups);
    }

    @Override
    public void close() {
      spool.close();
    }
  }

  /** The detectors of one fit, with their output series. */
  private final class Generation {
    private final Map<Labels, Group> groups = new ConcurrentHashMap<>();
    private final Map<Labels, Long> lastScored = new HashMap<>();
    private final Map<Input, Claims> channelClaims = new HashMap<>();
    private final @Nullable Claims jointClaims;

    Generation() {
      boolean joint = Outputs.isJoint(model);
      Outputs each = outputs.filter(name -> !joint || !name.equals(Outputs.SCORE));
      if (each.size() > 0) {
        inputs.forEach(input -> channelClaims.put(input, new Claims(input.query().alias(), each)));
      }
      String queryKey =
          inputs.stream().map(input -> input.query().alias()).sorted().collect(joining(","));
      jointClaims = joint ? new Claims(queryKey, outputs.filter(Outputs.SCORE::equals)) : null;
    }

    void fit(Labels key, SortedMap<Channel, Spool.Track> tracks) {
      try {
        Frames frames = new Frames(tracks);
        Group group = new Group(model, frames.channels());
        if (group.fit(frames)) {
          groups.put(key, group);
        }
      } catch (RuntimeException e) {
        bench.modelFailed(watch, key, e);
      }
    }

    void score(Labels key, SortedMap<Channel, Spool.Track> tracks) {
      if (!groups.containsKey(key) && lifecycle().needsFit()) {
        bench.troubles().skipped(watch, key, "was not fitted, and waits for the next fit");
        return;
      }
      Frames frames = new Frames(tracks);
      long seen = lastScored.getOrDefault(key, Long.MIN_VALUE);
      Group.Reading reading = null;
      Labels shared = key;
      while (frames.next()) {
        if (frames.time() <= seen) {
          continue;
        }
        try {
          if (reading == null) {
            Group group = groups.computeIfAbsent(key, k -> new Group(model, present(frames)));
            reading = group.new Reading(frames);
            shared = sharedLabels(group.members());
          }
          if (!reading.matches()) {
            bench.troubles().skipped(watch, key, "has other series than at its last fit");
            continue;
          }
          reading.score();
        } catch (RuntimeException e) {
          groups.remove(key);
          bench.modelFailed(watch, key, e);
          return;
        }
        emit(reading, shared, frames.time());
        lastScored.put(key, frames.time());
        bench.emitter().pause();
      }
    }

    private void emit(Group.Reading reading, Labels shared, long time) {
      if (jointClaims != null) {
        jointClaims.put(shared, time, reading.joint());
      }
      for (int i = 0; i < reading.size() && !channelClaims.isEmpty(); i++) {
        Claims claims = channelClaims.get(reading.channel(i).input());
        if (claims != null && reading.has(i)) {
          claims.put(reading.channel(i).labels(), time, reading.estimate(i));
        }
      }
    }
  }

  private static List<Channel> present(Frames frames) {
    return IntStream.range(0, frames.channels().size())
        .filter(frames::has)
        .mapToObj(frames.channels()::get)
        .toList();
  }

  /** The labels on which all channels agree. */
  private static Labels sharedLabels(List<Channel> channels) {
    if (channels.isEmpty()) {
      return Labels.EMPTY;
    }
    Map<String, String> shared = new HashMap<>(channels.get(0).labels().toMap());
    channels.forEach(channel -> shared.entrySet().retainAll(channel.labels().toMap().entrySet()));
    return Labels.of(shared).without(Source.FIELD);
  }

  /** An outlet that remembers the labels that it has claimed. */
  private final class Claims {
    private final Emitter.Outlet outlet;
    private final Map<Labels, Labels> claimed = new HashMap<>();

    Claims(String queryKey, Outputs chosen) {
      outlet = bench.emitter().outlet(watch, queryKey, chosen);
    }

    void put(Labels input, long time, Estimate estimate) {
      Labels labels = claimed.computeIfAbsent(input, outlet::claim);
      if (labels != null) {
        outlet.open(labels, 1).put(0, time, estimate);
      }
    }
  }
}
