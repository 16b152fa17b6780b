package io.tallywatch.models.prophet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallywatch.models.Models;
import io.tallywatch.models.ParameterException;
import io.tallywatch.models.Parameters;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProphetSettingsTest {
  private static ProphetModel create(Parameters parameters) {
    return (ProphetModel) Models.load().create("prophet", parameters);
  }

  @ParameterizedTest
  @CsvSource({
    "growth, logistic, no cap",
    "interval_width, 1, below 1",
    "n_changepoints, 201, 0 to 200",
    "changepoint_range, 2, 0 to 1",
    "daily_seasonality, often, Fourier order",
    "daily_seasonality, 101, up to 100",
    "seasonality_prior_scale, 0, 1e-9",
    "country_holidays, Frence, france"
  })
  void badArgumentIsRefusedByName(String key, String value, String advice) {
    assertThatThrownBy(() -> create(Parameters.of(Map.of("args", Map.of(key, value)))))
        .isInstanceOf(ParameterException.class)
        .hasMessageStartingWith("args." + key)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({"trend, two outputs", "yhat, two outputs", "a b, underscores"})
  void seasonNeedsAUsableNameOfItsOwn(String name, String advice) {
    Map<String, ?> settings = Map.of("seasonalities", List.of(Map.of("name", name, "period", 1)));

    assertThatThrownBy(() -> create(Parameters.of(settings))).hasMessageContaining(advice);
  }

  @Test
  void seasonSwitchTakesAnOrderOrAFlag() {
    Map<String, ?> args =
        Map.of("daily_seasonality", 1, "weekly_seasonality", true, "yearly_seasonality", false);

    assertThat(create(Parameters.of(Map.of("args", args))).seasons())
        .noneMatch(Season::automatic)
        .extracting(Season::order)
        .containsExactly(1, 3);
  }

  @Test
  void argumentBesideClassWorksAndWarns() {
    Parameters parameters = Parameters.of(Map.of("n_changepoints", 3));

    assertThat(create(parameters).trend().changepoints()).isEqualTo(3);
    assertThat(parameters.warnings())
        .hasToString("[n_changepoints works here, but belongs under args]");
  }

  @Test
  void whatHasNoEffectIsReported() {
    Parameters parameters =
        Parameters.of(
            Map.of(
                "args", Map.of("mcmc_samples", 300),
                "tz_seasonalities", List.of("hod"),
                "compression", Map.of("window", "1h"),
                "seasonalities", List.of("hourly", Map.of("name", "sprint"), Map.of("period", 2))));

    assertThat(create(parameters).extras()).contains("seasonality_2").doesNotContain("sprint");
    assertThat(parameters.warnings())
        .extracting(warning -> String.join(".", warning.path()))
        .containsExactlyInAnyOrder(
            "args.mcmc_samples", "tz_seasonalities", "compression", "seasonalities.1.name");
  }
}
