/** Reads vmanomaly's YAML. Start at {@link io.tallywatch.config.ConfigLoader}. */
@NullMarked
package io.tallywatch.config;

import org.jspecify.annotations.NullMarked;
