/** Counts the pages that the shipped alert rules send. */
@NullMarked
package io.tallywatch.benchmarks.paging;

import org.jspecify.annotations.NullMarked;
