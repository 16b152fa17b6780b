package io.tallywatch.app.web;

import io.tallywatch.app.costs.Costs;
import io.tallywatch.app.explore.Tasks;
import io.tallywatch.app.wire.Guard;
import io.tallywatch.config.Config;
import io.tallywatch.core.Source;
import io.tallywatch.engine.JobStatus;
import io.tallywatch.engine.TallyStatus;
import io.tallywatch.models.Models;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that the web UI shows of one config.
 *
 * @param token gives the access token, or null if none is set
 * @param source what the jobs read from
 * @param rating null unless the service has the rating API
 */
public record Scene(
    Config config,
    Models models,
    Supplier<@Nullable String> token,
    Source source,
    Supplier<List<JobStatus>> jobs,
    Board board,
    Tasks tasks,
    @Nullable Rating rating) {
  /** {@code status} gives null where another process rates. */
  public record Rating(Costs costs, Guard guard, Supplier<@Nullable TallyStatus> status) {}
}
