/** The HTTP routes. */
@NullMarked
package io.tallywatch.app.http;

import org.jspecify.annotations.NullMarked;
