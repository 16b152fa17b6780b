package io.tallywatch.rating.internal.store;

import io.tallywatch.rating.Period;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;

/**
 * A month whose bills are final.
 *
 * @param range a period belongs to the month if it begins in here
 */
public record Closing(YearMonth month, Period range, ZoneId zone, String issuer, Instant closed) {}
