/** Reads a running CloudKitty through its API, to copy its books or to compare them with ours. */
@NullMarked
package io.tallywatch.app.takeover;

import org.jspecify.annotations.NullMarked;
