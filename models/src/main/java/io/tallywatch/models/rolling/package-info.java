/** The {@code rolling_quantile} model. */
@NullMarked
package io.tallywatch.models.rolling;

import org.jspecify.annotations.NullMarked;
