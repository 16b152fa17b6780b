/** The {@code quantile_online} model. */
@NullMarked
package io.tallywatch.models.quantile;

import org.jspecify.annotations.NullMarked;
