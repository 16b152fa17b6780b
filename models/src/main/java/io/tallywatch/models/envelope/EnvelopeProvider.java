package io.tallywatch.models.envelope;

import io.tallywatch.models.Model;
import io.tallywatch.models.ModelProvider;
import io.tallywatch.models.Parameters;
import io.tallywatch.models.internal.Shortfalls;
import java.util.List;

/** Provides {@code temporal_envelope}: trend, calendar and holidays, in a band of past errors. */
public final class EnvelopeProvider implements ModelProvider {
  private final Shortfalls shortfalls = new Shortfalls();

  @Override
  public String name() {
    return "temporal_envelope";
  }

  @Override
  public List<String> aliases() {
    return List.of("model.online.TemporalEnvelopeModel");
  }

  @Override
  public Model create(Parameters parameters) {
    return EnvelopeModel.read(parameters, shortfalls);
  }
}
