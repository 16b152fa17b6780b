package io.tallywatch.models.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.models.Context;
import io.tallywatch.models.Estimate;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import io.tallywatch.models.Models;
import io.tallywatch.models.Policy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerOutlierTest {
  /** Half of these lie within a range of 2. */
  private static final double[] USUAL = {98, 99, 100, 101, 102};

  @Test
  void flagsOnlyTheSeriesThatStraysFromTheOthersMedian() {
    Estimate[] scored = fitted(Map.of(), 40).score(98, 99, 100, 101, 139.5);

    assertThat(scored[4].yhat()).isEqualTo(99.5);
    assertThat(scored[4].upper()).isEqualTo(99.5 + 4 * 2);
    assertThat(scored[4].score()).isEqualTo(5);
    assertThat(Arrays.copyOf(scored, 4)).allMatch(peer -> peer.score() < 1);
  }

  @Test
  void aMoveThatAllShareIsNormalWhoeverIsInTheGroup() {
    assertThat(fitted(Map.of(), 40).score(902, Double.NaN, 899, 900, 901, 898, 900))
        .noneMatch(peer -> peer.score() > 1)
        .anyMatch(peer -> peer.score() > 0);
  }

  @Test
  void aMinorityThatStaysAwayStaysFlagged() {
    Peers peers = fitted(Map.of(), 40);
    for (int i = 0; i < 500; i++) {
      assertThat(peers.score(99, 100, 101, 500, 600)[3].score()).isGreaterThan(1);
    }
  }

  @Test
  void tooFewPeersGetNoBandAndDoNotEndWarmUp() {
    Peers peers = fitted(Map.of(), 31);

    assertThat(peers.score(1, 2, 3, 900)).allMatch(p -> p.score() == 0 && Double.isNaN(p.yhat()));
    assertThat(peers.score(1, 2, 3, 4, 900)[4].warmupLeft()).isOne();
    assertThat(peers.score(1, 2, 3, 4, 900)[4].score()).isGreaterThan(1);
    assertThat(fitted(Map.of("min_peer_count", 3), 40).score(1, 2, 900)[2].score())
        .isGreaterThan(1);
  }

  @ParameterizedTest
  @CsvSource({"0.75, 4, 1, 8", "0.75, 1.5, 1, 3", "0.9, 4, 1, 80", "0.75, 4, 0.9, 80"})
  void theBandIsToleranceTimesAQuantileOfPastRanges(
      double quantile, double tolerance, double decay, double halfWidth) {
    Peers peers =
        fitted(Map.of("epsilon_quantile", quantile, "tolerance", tolerance, "decay", decay), 80);
    for (int i = 0; i < 20; i++) {
      peers.score(80, 90, 100, 110, 120);
    }

    assertThat(peers.score(USUAL)[2].upper()).isEqualTo(100 + halfWidth);
  }

  @ParameterizedTest
  @CsvSource({"0.75, 32", "0.9, 80", "0.7, 27"})
  void warmUpFollowsTheQuantile(double quantile, int samples) {
    assertThat(fitted(Map.of("epsilon_quantile", quantile), 0).model().warmupSamples())
        .isEqualTo(samples);
  }

  @Test
  void badSettingsAreRefusedByName() {
    Map.of("args", Map.of("x", 1), "min_peer_count", 2, "epsilon_quantile", 1, "tolerance", 0)
        .forEach(
            (key, value) ->
                assertThatThrownBy(() -> fitted(Map.of(key, value), 0))
                    .hasMessageStartingWith(key + " must"));
  }

  private static Peers fitted(Map<String, ?> settings, int points) {
    var model = (GroupModel) Models.load().create("peer_outlier", settings);
    GroupDetector detector = model.newDetector(List.of(Context.of(Duration.ofMinutes(1))));
    for (int i = 0; i < points; i++) {
      detector.learn(0, USUAL);
    }
    return new Peers(model, detector);
  }

  private record Peers(GroupModel model, GroupDetector detector) {
    Estimate[] score(double... values) {
      Estimate[] estimates = new Estimate[values.length];
      Arrays.setAll(estimates, i -> new Estimate(model));
      detector.score(0, values, estimates, new Estimate(model));
      for (int i = 0; i < values.length; i++) {
        Policy.DEFAULT.apply(values[i], estimates[i]);
      }
      return estimates;
    }
  }
}
