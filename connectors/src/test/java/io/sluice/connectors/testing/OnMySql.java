package io.sluice.connectors.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Tests that need a MySQL server. {@code connectors/test-on} installs one and runs them. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Slow
@EnabledIfSystemProperty(named = MySqlServer.BINARIES_PROPERTY, matches = ".+")
public @interface OnMySql {}
