package io.sluice.app.console;

import io.sluice.core.mapping.Role;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The role that a route needs, on the {@code {mapping}} in its path, or on that of its {@code
 * {run}}. {@link Gate} refuses a route that lacks this.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface Requires {
  Role value();

  /** For a path with neither: the route itself answers only for the mappings of its caller. */
  boolean filters() default false;
}
