/** Cost analysis in a running service or a command, and costs as metrics. */
@NullMarked
package io.tallywatch.app.costs;

import org.jspecify.annotations.NullMarked;
