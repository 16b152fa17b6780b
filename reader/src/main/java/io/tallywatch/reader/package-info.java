/** Reads series from VictoriaMetrics, Prometheus and VictoriaLogs. */
@NullMarked
package io.tallywatch.reader;

import org.jspecify.annotations.NullMarked;
