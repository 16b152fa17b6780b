/** Queries and models that are tried out on request, beside the configured jobs. */
@NullMarked
package io.tallywatch.app.explore;

import org.jspecify.annotations.NullMarked;
