/** The {@code std} model. */
@NullMarked
package io.tallywatch.models.std;

import org.jspecify.annotations.NullMarked;
