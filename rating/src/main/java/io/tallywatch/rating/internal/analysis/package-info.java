/** What the ledger says beyond its totals. Nothing here writes to it. */
@NullMarked
package io.tallywatch.rating.internal.analysis;

import org.jspecify.annotations.NullMarked;
