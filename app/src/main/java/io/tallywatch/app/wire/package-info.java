/** How requests to CloudKitty's REST API are routed, read and answered. */
@NullMarked
package io.tallywatch.app.cloudkitty.wire;

import org.jspecify.annotations.NullMarked;
