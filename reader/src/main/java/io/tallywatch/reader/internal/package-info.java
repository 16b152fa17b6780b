/** The parser of range query replies. Not part of the public API. */
@NullMarked
package io.tallywatch.reader.internal;

import org.jspecify.annotations.NullMarked;
