package io.tallywatch.app.access;

import io.tallywatch.reader.internal.Identity;
import org.jspecify.annotations.Nullable;

/**
 * What a policy rule is asked about.
 *
 * @param target the project that the request is about, if any
 */
record Check(Identity who, boolean isAdmin, @Nullable String target) {}
