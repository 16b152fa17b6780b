package io.tallywatch.models.peer;

import io.tallywatch.models.Context;
import io.tallywatch.models.GroupDetector;
import io.tallywatch.models.GroupModel;
import java.util.List;

record PeerOutlierModel(
    int minPeers, double quantile, double tolerance, double decay, int warmupSamples)
    implements GroupModel {
  @Override
  public Kind kind() {
    return Kind.PEERS;
  }

  @Override
  public GroupDetector newDetector(List<Context> channels) {
    return new PeerOutlierDetector(this);
  }
}
