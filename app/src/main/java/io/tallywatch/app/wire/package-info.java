/** How requests to the REST APIs are routed, read and answered. */
@NullMarked
package io.tallywatch.app.wire;

import org.jspecify.annotations.NullMarked;
