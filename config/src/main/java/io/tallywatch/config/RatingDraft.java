package io.tallywatch.config;

import io.tallywatch.core.Connection;
import io.tallywatch.rating.Meter;
import io.tallywatch.rating.PriceList;
import io.tallywatch.reader.keystone.KeystoneSettings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rating job as far as it is read: {@code cloudkitty.conf} fills it, then {@code rating:}. */
final class RatingDraft {
  /** Prometheus behind Keystone, at an endpoint of the catalogue. */
  record Aetos(KeystoneSettings keystone, String endpoint, @Nullable String region) {}

  final List<Meter> meters = new ArrayList<>();

  /** What {@code metrics.yml} has under {@code metrics}, as it was written. */
  final Map<String, @Nullable Object> metrics = new LinkedHashMap<>();

  /** Wins over {@link #aetos}. */
  @Nullable Connection datasource;

  @Nullable Aetos aetos;
  String collectorName = "prometheus";
  @Nullable ScopeList fetcher;
  String scopeKey = "";
  Duration period = Duration.ofHours(1);

  /** From a period's end to its rating. */
  Duration delay = Duration.ofMinutes(10);

  ZoneId zone = ZoneId.systemDefault();
  @Nullable Instant start;
  int maxThreads = 16;
  Duration collectTimeout = Duration.ofMinutes(5);
  boolean rates = true;
  boolean reprocesses = true;
  @Nullable PriceList prices;
  String currency = "";
  String issuer = "";
  @Nullable String database;
  boolean undatedMappings;
  boolean startsFresh;
  @Nullable Duration retention;
  final Map<String, BigDecimal> budgets = new LinkedHashMap<>();
  @Nullable BigDecimal defaultBudget;
  boolean writesCosts = true;
  Role role = Role.ALL;
  @Nullable Integer apiPort;
  ApiSettings api = ApiSettings.PLAIN;
  AccessSettings access = AccessSettings.of(AccessSettings.Strategy.TOKEN);

  /** Every field, for telling whether a reload changes anything. */
  List<@Nullable Object> values() {
    return Arrays.<@Nullable Object>asList(
        meters,
        metrics,
        datasource,
        aetos,
        collectorName,
        fetcher,
        scopeKey,
        period,
        delay,
        zone,
        start,
        maxThreads,
        collectTimeout,
        rates,
        reprocesses,
        prices,
        currency,
        issuer,
        database,
        undatedMappings,
        startsFresh,
        retention,
        budgets,
        defaultBudget,
        writesCosts,
        role,
        apiPort,
        api,
        access);
  }
}
