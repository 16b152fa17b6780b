package io.tallywatch.reader.file;

/** A cell that is kept as evidence, to be shown in a message. */
record Cell(long line, String text) {
  String quoted() {
    return TextFile.quote(text);
  }

  @Override
  public String toString() {
    return quoted() + " on line " + line;
  }
}
