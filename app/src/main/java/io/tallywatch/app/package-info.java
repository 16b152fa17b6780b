/** The command line. Nothing in this module is API for Java programs. */
@NullMarked
package io.tallywatch.app;

import org.jspecify.annotations.NullMarked;
