package io.tallywatch.models.internal.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HolidaysTest {
  @ParameterizedTest
  @ValueSource(strings = {"US", "us", "USA", "United States", "UnitedStates"})
  void countryGoesByCodeOrName(String country) {
    assertThat(Holidays.of(country).on(LocalDate.of(2024, 7, 4)))
        .containsExactly("independence_day");
  }

  @Test
  void unknownCountryIsRefusedWithTheNearest() {
    assertThatThrownBy(() -> Holidays.of("Germny")).hasMessageContaining("'germany'");
  }

  @Test
  void knowsFixedAndMovingDays() {
    Holidays germany = Holidays.of("DE");

    assertThat(germany.on(LocalDate.of(2024, 3, 29))).containsExactly("good_friday");
    assertThat(germany.on(LocalDate.of(2024, 10, 3))).hasSize(1).isSubsetOf(germany.names());
    assertThat(germany.on(LocalDate.of(2024, 10, 4))).isEmpty();
  }

  @Test
  void holidayOnAWeekendAlsoCountsOnItsDayOff() {
    Holidays us = Holidays.of("US");

    assertThat(us.on(LocalDate.of(2022, 1, 1))).containsExactly("new_year");
    assertThat(us.on(LocalDate.of(2021, 12, 31))).containsExactly("new_year");
  }
}
