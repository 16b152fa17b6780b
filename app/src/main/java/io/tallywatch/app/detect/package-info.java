/** The {@code detect} command. */
@NullMarked
package io.tallywatch.app.detect;

import org.jspecify.annotations.NullMarked;
