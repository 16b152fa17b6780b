/** Reads series from VictoriaMetrics and Prometheus. */
@NullMarked
package io.tallywatch.reader;

import org.jspecify.annotations.NullMarked;
