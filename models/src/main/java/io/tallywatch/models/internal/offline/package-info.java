/** Shared by the offline models; not API. */
@NullMarked
package io.tallywatch.models.internal.offline;

import org.jspecify.annotations.NullMarked;
