/** Series from CSV and VictoriaMetrics JSON-line files, plain or gzipped. */
@NullMarked
package io.tallywatch.reader.file;

import org.jspecify.annotations.NullMarked;
