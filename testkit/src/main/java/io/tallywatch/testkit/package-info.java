/** Real servers on loopback, and other help for tests. Times are Unix milliseconds. */
@NullMarked
package io.tallywatch.testkit;

import org.jspecify.annotations.NullMarked;
