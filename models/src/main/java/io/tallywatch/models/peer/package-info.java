/** The {@code peer_outlier} model. */
@NullMarked
package io.tallywatch.models.peer;

import org.jspecify.annotations.NullMarked;
