package io.sluice.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Applications and plugins may use this type with those nested in it, or this package, except for
 * what is marked {@link Internal}. A release keeps it working, or gives the upgrade step in the
 * changelog. All other classes may change.
 */
@Documented
@Target({ElementType.TYPE, ElementType.PACKAGE})
public @interface PublicApi {}
