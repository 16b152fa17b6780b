/**
 * The model interface, and the scoring rules that all models share. Times are Unix milliseconds.
 */
@NullMarked
package io.tallywatch.models;

import org.jspecify.annotations.NullMarked;
