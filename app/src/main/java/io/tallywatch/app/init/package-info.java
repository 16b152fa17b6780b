/** Looks at a server, and writes a first config with its alert rules and dashboard. */
@NullMarked
package io.tallywatch.app.init;

import org.jspecify.annotations.NullMarked;
