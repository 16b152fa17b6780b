/** What every command shares: streams, logs, progress, tables and exit statuses. */
@NullMarked
package io.tallywatch.app.console;

import org.jspecify.annotations.NullMarked;
