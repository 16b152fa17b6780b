package io.tallywatch.models.auto;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Values for some of the tuned model's keys, each a text or a list of texts. A dot in a key nests.
 */
record Choice(Map<String, Object> values) {
  static final Choice NONE = new Choice(Map.of());

  /** The model's state version is the tuned model's, so a choice carries its own. */
  private static final int FORMAT = 1;

  private static final int SCALAR = -1;

  Choice {
    values = Collections.unmodifiableMap(new TreeMap<>(values));
  }

  static Choice of(String key, Object value) {
    return new Choice(
        Map.of(
            key,
            value instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : value.toString()));
  }

  Choice and(Choice other) {
    Map<String, Object> both = new HashMap<>(values);
    both.putAll(other.values);
    return new Choice(both);
  }

  /** Keys and values, not places in the space, so that a state outlives a change of the space. */
  void save(DataOutput out) throws IOException {
    out.writeByte(FORMAT);
    out.writeInt(values.size());
    for (Map.Entry<String, Object> entry : values.entrySet()) {
      out.writeUTF(entry.getKey());
      if (entry.getValue() instanceof List<?> list) {
        out.writeInt(list.size());
        for (Object item : list) {
          out.writeUTF(item.toString());
        }
      } else {
        out.writeInt(SCALAR);
        out.writeUTF(entry.getValue().toString());
      }
    }
  }

  static Choice restore(DataInput in) throws IOException {
    int format = in.readUnsignedByte();
    if (format != FORMAT) {
      throw new IOException("auto's saved choice has format %d, not %d".formatted(format, FORMAT));
    }
    Map<String, Object> values = new HashMap<>();
    for (int keys = in.readInt(); keys > 0; keys--) {
      String key = in.readUTF();
      int size = in.readInt();
      List<String> items = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        items.add(in.readUTF());
      }
      values.put(key, size == SCALAR ? in.readUTF() : items);
    }
    return new Choice(values);
  }
}
