/** The {@code temporal_envelope} model and its multivariate form. */
@NullMarked
package io.tallywatch.models.envelope;

import org.jspecify.annotations.NullMarked;
