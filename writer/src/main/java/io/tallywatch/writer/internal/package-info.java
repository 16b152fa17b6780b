/** Encoders. Not part of the public API. */
@NullMarked
package io.tallywatch.writer.internal;

import org.jspecify.annotations.NullMarked;
