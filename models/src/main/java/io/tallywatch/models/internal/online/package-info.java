/** What the built-in online models share; not API. */
@NullMarked
package io.tallywatch.models.internal.online;

import org.jspecify.annotations.NullMarked;
