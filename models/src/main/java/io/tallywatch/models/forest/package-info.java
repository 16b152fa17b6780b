/** The two {@code isolation_forest} models. */
@NullMarked
package io.tallywatch.models.forest;

import org.jspecify.annotations.NullMarked;
