/** The {@code demo} command. */
@NullMarked
package io.tallywatch.app.demo;

import org.jspecify.annotations.NullMarked;
