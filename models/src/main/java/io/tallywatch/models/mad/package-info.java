/** The {@code mad_online} model. */
@NullMarked
package io.tallywatch.models.mad;

import org.jspecify.annotations.NullMarked;
