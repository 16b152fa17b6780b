/** Who may use CloudKitty's API, and for what. */
@NullMarked
package io.tallywatch.app.access;

import org.jspecify.annotations.NullMarked;
