/** The {@code holtwinters} model. */
@NullMarked
package io.tallywatch.models.holtwinters;

import org.jspecify.annotations.NullMarked;
