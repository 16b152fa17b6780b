/** The embedding API; start at {@link io.tallywatch.engine.Engine}. */
@NullMarked
package io.tallywatch.engine;

import org.jspecify.annotations.NullMarked;
