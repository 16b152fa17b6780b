/** The {@code prophet} model, after Taylor and Letham, "Forecasting at scale" (2018). */
@NullMarked
package io.tallywatch.models.prophet;

import org.jspecify.annotations.NullMarked;
