/** Public holidays, for the models that learn their effect. */
@NullMarked
package io.tallywatch.models.internal.calendar;

import org.jspecify.annotations.NullMarked;
