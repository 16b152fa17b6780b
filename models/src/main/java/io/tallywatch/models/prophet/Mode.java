package io.tallywatch.models.prophet;

/** Whether an effect is added to the trend or is a share of it. */
enum Mode {
  ADDITIVE,
  MULTIPLICATIVE
}
