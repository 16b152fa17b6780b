package io.tallywatch.core.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A map for what is looked up round after round in much the same order. Not thread-safe.
 *
 * <p>A collector lays objects out in the order that it finds them. Through a {@code HashMap} that
 * is hash order, and each series then costs several waits for memory. Here it is the order of
 * arrival, which the processor reads ahead in.
 */
public final class DenseMap<K, V> {
  private static final int LEAST_SLOTS = 16;

  private final List<K> keys = new ArrayList<>();
  private final List<V> values = new ArrayList<>();

  /** A key's hash above its position plus one, or 0 where free. At most half are taken. */
  private long[] slots = new long[LEAST_SLOTS];

  /** Where the next key is expected. */
  private int next;

  public int size() {
    return keys.size();
  }

  /** A view, which cannot be changed. */
  public List<V> values() {
    return Collections.unmodifiableList(values);
  }

  public @Nullable V get(K key) {
    boolean expected = next < keys.size() && key.equals(keys.get(next));
    int position = expected ? next : position(slots[slotOf(key)]);
    if (position < 0) {
      return null;
    }
    next = position + 1;
    return values.get(position);
  }

  /** Returns the value that the key has already, if any. */
  public @Nullable V putIfAbsent(K key, V value) {
    int slot = slotOf(key);
    if (slots[slot] != 0) {
      return values.get(position(slots[slot]));
    }
    keys.add(key);
    values.add(value);
    slots[slot] = entry(key, keys.size() - 1);
    if (2 * keys.size() > slots.length) {
      long[] old = slots;
      slots = new long[2 * old.length];
      for (long entry : old) {
        place(entry);
      }
    }
    return null;
  }

  /** The last key takes its position. */
  public void remove(K key) {
    int slot = slotOf(key);
    int position = position(slots[slot]);
    if (position < 0) {
      return;
    }
    int last = keys.size() - 1;
    K moved = keys.get(last);
    slots[slotOf(moved)] = entry(moved, position);
    keys.set(position, moved);
    values.set(position, values.get(last));
    keys.remove(last);
    values.remove(last);
    slots[slot] = 0;
    // Those after it may have been pushed past it.
    for (slot = after(slot); slots[slot] != 0; slot = after(slot)) {
      long entry = slots[slot];
      slots[slot] = 0;
      place(entry);
    }
  }

  /** Returns the values that it took out. The others keep their order. */
  public List<V> removeIf(Predicate<V> gone) {
    List<V> removed = new ArrayList<>();
    int kept = 0;
    for (int i = 0; i < keys.size(); i++) {
      if (gone.test(values.get(i))) {
        removed.add(values.get(i));
      } else if (kept++ < i) {
        keys.set(kept - 1, keys.get(i));
        values.set(kept - 1, values.get(i));
      }
    }
    if (!removed.isEmpty()) {
      keys.subList(kept, keys.size()).clear();
      values.subList(kept, values.size()).clear();
      slots = new long[Math.max(LEAST_SLOTS, 4 * Integer.highestOneBit(kept))];
      for (int i = 0; i < kept; i++) {
        place(entry(keys.get(i), i));
      }
    }
    return removed;
  }

  public void clear() {
    keys.clear();
    values.clear();
    slots = new long[LEAST_SLOTS];
  }

  /** The key's slot, or the free one that it would take. */
  private int slotOf(K key) {
    int hash = key.hashCode();
    int slot = home(hash);
    for (long entry; (entry = slots[slot]) != 0; slot = after(slot)) {
      if ((int) (entry >> 32) == hash && key.equals(keys.get(position(entry)))) {
        break;
      }
    }
    return slot;
  }

  private void place(long entry) {
    if (entry != 0) {
      int slot = home((int) (entry >> 32));
      while (slots[slot] != 0) {
        slot = after(slot);
      }
      slots[slot] = entry;
    }
  }

  private int home(int hash) {
    return (hash * 0x9E37_79B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
  }

  private int after(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private static long entry(Object key, int position) {
    return (long) key.hashCode() << 32 | (position + 1);
  }

  private static int position(long entry) {
    return (int) entry - 1;
  }
}
