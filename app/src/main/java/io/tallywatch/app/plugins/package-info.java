/** Models from the user's own JARs. */
@NullMarked
package io.tallywatch.app.plugins;

import org.jspecify.annotations.NullMarked;
