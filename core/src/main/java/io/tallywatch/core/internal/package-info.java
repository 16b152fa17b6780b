/** The HTTP client that readers and writers share. Not part of the public API. */
@NullMarked
package io.tallywatch.core.internal;

import org.jspecify.annotations.NullMarked;
