/** The {@code zscore_online} model. */
@NullMarked
package io.tallywatch.models.zscore;

import org.jspecify.annotations.NullMarked;
