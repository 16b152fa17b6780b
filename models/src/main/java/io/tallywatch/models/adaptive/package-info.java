/** The default model, which needs no setting. */
@NullMarked
package io.tallywatch.models.adaptive;

import org.jspecify.annotations.NullMarked;
