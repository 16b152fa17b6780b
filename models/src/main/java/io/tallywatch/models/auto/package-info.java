/** The {@code auto} model. */
@NullMarked
package io.tallywatch.models.auto;

import org.jspecify.annotations.NullMarked;
