/**
 * Labels, series and time ranges, and the interfaces that data enters and leaves by. Times are Unix
 * milliseconds.
 */
@NullMarked
package io.tallywatch.core;

import org.jspecify.annotations.NullMarked;
