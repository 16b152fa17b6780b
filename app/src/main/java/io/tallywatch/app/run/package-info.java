/** The commands that take a config: {@code run} and {@code check}. */
@NullMarked
package io.tallywatch.app.run;

import org.jspecify.annotations.NullMarked;
