package io.tallywatch.models.adaptive;

/** Packs a size that is not negative into 16 bits, within 0.4%, keeping the order. */
final class Sizes {
  private Sizes() {}

  static char pack(double size) {
    return (char) ((Float.floatToRawIntBits((float) size) + 0x4000) >>> 15);
  }

  static double unpack(char packed) {
    return Float.intBitsToFloat(packed << 15);
  }
}
