package io.tallywatch.ledger;

import static java.util.Objects.requireNonNull;

import io.tallywatch.core.internal.DenseMap;
import io.tallywatch.core.internal.Sha256;
import io.tallywatch.rating.Point;
import io.tallywatch.rating.Resource;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives each label set its id, and remembers those in use. For the one thread that is writing. */
final class ResourceIds {
  private final long budget;
  private final DenseMap<Resource, Long> ids = new DenseMap<>();
  private final MessageDigest sha256 = Sha256.newDigest();
  private long weight;
  private long newestId;
  private long newestFingerprint;
  private boolean unsettled;

  /** Remembers about {@code budget} bytes of resources, or one call's if that is more. */
  ResourceIds(long budget) {
    this.budget = budget;
  }

  /**
   * Forgets all ids unless the last transaction is known to have been committed, and the database
   * has not been set back since, as by a failover to a replica that lags.
   */
  void begin(Session session) throws SQLException {
    if (unsettled
        || session.number("SELECT fingerprint FROM tallywatch_resources WHERE id = ?", newestId)
            != newestFingerprint) {
      forget();
    }
  }

  void committed() {
    unsettled = false;
  }

  private void forget() {
    ids.clear();
    weight = 0;
    newestId = 0;
    newestFingerprint = 0;
  }

  /** One id for each point. */
  long[] of(Session session, List<Point> points) throws SQLException {
    if (weight > budget) {
      forget();
    }
    long[] found = new long[points.size()];
    Map<Resource, Resource> missing = new LinkedHashMap<>();
    for (int i = 0; i < found.length; i++) {
      Resource resource = points.get(i).resource();
      Long id = ids.get(resource);
      if (id == null) {
        missing.putIfAbsent(resource, resource);
      } else {
        found[i] = id;
      }
    }
    if (!missing.isEmpty()) {
      learn(session, missing);
      for (int i = 0; i < found.length; i++) {
        found[i] = requireNonNull(ids.get(points.get(i).resource()));
      }
    }
    return found;
  }

  // Keyed by the caller's own objects, which the next period finds without comparing labels.
  private void learn(Session session, Map<Resource, Resource> missing) throws SQLException {
    unsettled = true;
    List<Resource> resources = List.copyOf(missing.keySet());
    List<Long> fingerprints = new ArrayList<>();
    for (Resource resource : resources) {
      fingerprints.add(ResourceJson.fingerprint(resource, sha256));
    }
    long id = session.lastId("tallywatch_resources");
    // Ids count up from 1, so a cache with as many of them knows all that are stored.
    boolean knowsAll = ids.size() == id;
    session.eachIn(
        "SELECT id, fingerprint, labels FROM tallywatch_resources WHERE fingerprint IN (?)",
        knowsAll ? List.of() : fingerprints,
        row -> {
          String json = row.getString(3);
          Resource resource = missing.get(ResourceJson.read(json));
          if (resource != null) {
            remember(resource, row.getLong(1), row.getLong(2), json);
          }
        });
    Session.Batch inserts = session.insert("tallywatch_resources", "id, fingerprint, labels");
    for (int i = 0; i < resources.size(); i++) {
      if (ids.get(resources.get(i)) == null) {
        String json = ResourceJson.write(resources.get(i));
        inserts.add(++id, fingerprints.get(i), json);
        remember(resources.get(i), id, fingerprints.get(i), json);
      }
    }
    inserts.flush();
  }

  private void remember(Resource resource, long id, long fingerprint, String json) {
    ids.putIfAbsent(resource, id);
    weight += ResourceJson.weight(json);
    if (id > newestId) {
      newestId = id;
      newestFingerprint = fingerprint;
    }
  }
}
