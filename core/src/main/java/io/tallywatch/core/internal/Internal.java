package io.tallywatch.core.internal;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks what is public only for tallywatch's own programs. It is no API, and may change. */
@Documented
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Internal {}
