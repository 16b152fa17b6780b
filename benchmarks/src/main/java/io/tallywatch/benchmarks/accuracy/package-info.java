/** Runs models for the scripts that compare them with their originals. */
@NullMarked
package io.tallywatch.benchmarks.accuracy;

import org.jspecify.annotations.NullMarked;
