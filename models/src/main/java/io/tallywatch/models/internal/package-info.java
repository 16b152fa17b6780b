/** Shared by tallywatch's modules; not API. */
@NullMarked
package io.tallywatch.models.internal;

import org.jspecify.annotations.NullMarked;
