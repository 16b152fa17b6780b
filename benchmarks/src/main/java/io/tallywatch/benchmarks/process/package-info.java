/** Runs of the whole process beside its peers. */
@NullMarked
package io.tallywatch.benchmarks.process;

import org.jspecify.annotations.NullMarked;
