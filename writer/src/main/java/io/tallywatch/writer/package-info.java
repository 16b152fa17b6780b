/**
 * Sinks. All are thread-safe, and leave out values that are not finite. Making one opens no socket
 * and creates no file.
 */
@NullMarked
package io.tallywatch.writer;

import org.jspecify.annotations.NullMarked;
