package io.tallywatch.models.forest;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;

/** Trees laid end to end in flat arrays, each node followed by its left subtree. */
final class Forest {
  private static final short LEAF = -1;

  private short[] features = new short[0];

  /** A cut's position, or a leaf's path length as a share of the average one. */
  private double[] values = new double[0];

  /** A cut's right child, or for a leaf the root of the next tree. */
  private int[] links = new int[0];

  private int size;

  int size() {
    return size;
  }

  /** From near 0 for a row deep among the others to near 1 for one that stands apart. */
  double isolation(double[] row) {
    double paths = 0;
    int trees = 0;
    for (int node = 0; node < size; node = links[node]) {
      while (features[node] != LEAF) {
        node = row[features[node]] <= values[node] ? node + 1 : links[node];
      }
      paths += values[node];
      trees++;
    }
    return Math.pow(2, -paths / trees);
  }

  void addLeaf(double path) {
    add(LEAF, path);
  }

  /** Returns the node. Its left subtree comes next, then {@link #beginRight}. */
  int addCut(int feature, double position) {
    return add(feature, position);
  }

  void beginRight(int cut) {
    links[cut] = size;
  }

  void endTree(int root) {
    for (int node = root; node < size; node++) {
      if (features[node] == LEAF) {
        links[node] = size;
      }
    }
  }

  void trim() {
    resize(size);
  }

  private int add(int feature, double value) {
    if (size == values.length) {
      resize(2 * size + 256);
    }
    features[size] = (short) feature;
    values[size] = value;
    return size++;
  }

  private void resize(int length) {
    features = Arrays.copyOf(features, length);
    values = Arrays.copyOf(values, length);
    links = Arrays.copyOf(links, length);
  }

  void save(DataOutput out) throws IOException {
    out.writeInt(size);
    for (int node = 0; node < size; node++) {
      out.writeShort(features[node]);
      out.writeDouble(values[node]);
      out.writeInt(links[node]);
    }
  }

  static Forest read(DataInput in) throws IOException {
    Forest forest = new Forest();
    int size = in.readInt();
    for (int node = 0; node < size; node++) {
      forest.add(in.readShort(), in.readDouble());
      int link = in.readInt();
      if (link <= node || link > size) {
        throw new IOException("node %d of the saved forest leads to %d".formatted(node, link));
      }
      forest.links[node] = link;
    }
    forest.trim();
    return forest;
  }
}
