package io.sluice.app.host;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.core.spi.ContextAwareBase;
import io.sluice.core.database.Session;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Logback's starting state: the log goes nowhere until a {@link Log} is opened. */
public final class QuietLogging extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.WARN);
    loggers.getLogger("io.sluice").setLevel(Level.INFO);
    // These quote rows: the drivers in each refusal, and the readers of files in their warnings.
    List.of("org.mariadb", "org.postgresql", "org.apache.poi", "org.apache.parquet")
        .forEach(library -> loggers.getLogger(library).setLevel(Level.OFF));
    // The starter also looks at the console's settings, of which no client is made, and warns.
    loggers.getLogger("io.camunda.client.spring.properties").setLevel(Level.ERROR);
    if (Boolean.getBoolean("sluice.log.sql")) {
      loggers.getLogger(Session.class).setLevel(Level.DEBUG);
    }
    // The drivers and gRPC log through the JDK, which would write to standard error.
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }
}
