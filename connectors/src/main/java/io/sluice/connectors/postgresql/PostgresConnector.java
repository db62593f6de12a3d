package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.Connections;
import io.sluice.connectors.sql.StandardDialect;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Dialect.Capability;
import io.sluice.core.database.FailureClassifier;
import io.sluice.core.database.Snapshots;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TextCursor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** PostgreSQL, from version 15. */
public final class PostgresConnector implements Connector {
  // Notices are turned off because the driver keeps them all, and a trigger may raise one a row.
  // The connection check ends a killed worker's statement; not every platform has it.
  static final String SESSION_SETUP =
      """
      set time zone 'UTC';
      set default_transaction_isolation = 'read committed';
      set standard_conforming_strings = on;
      set bytea_output = hex;
      set intervalstyle = postgres;
      set extra_float_digits = 3;
      set client_min_messages = error;
      do $$ begin
        set client_connection_check_interval = '1s';
      exception when invalid_parameter_value or undefined_object then null;
      end $$""";

  @Override
  public String urlPrefix() {
    return "jdbc:postgresql:";
  }

  @Override
  public Connection connect(String url, Properties credentials, Path projectFolder)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "sluice");
    properties.setProperty("connectTimeout", "5");
    properties.setProperty("loginTimeout", "10");
    properties.setProperty("tcpKeepAlive", "true");
    properties.putAll(credentials);
    return Connections.setUpRemote(
        new org.postgresql.Driver().connect(url, properties), SESSION_SETUP);
  }

  @Override
  public Dialect dialect(Connection connection, String workSchema) throws SQLException {
    Syntax syntax = new PostgresSyntax();
    InputCheck inputCheck =
        new InputCheck(syntax, workSchema, connection.getMetaData().getDatabaseMajorVersion());
    PostgresConversions conversions = new PostgresConversions(syntax, inputCheck);
    return new StandardDialect(
        "PostgreSQL",
        Set.of(Capability.values()),
        syntax,
        new PostgresCatalog(syntax, inputCheck),
        conversions,
        new PostgresWorkspace(syntax, workSchema, inputCheck),
        new PostgresBulkLoader(),
        new PostgresTargetWriter(syntax),
        new AdvisoryLocks(workSchema),
        Optional.of(new PostgresDefinitions(syntax, conversions)));
  }

  @Override
  public TextCursor cursor(Connection connection, String query) throws SQLException {
    return new CopyCursor(connection, query);
  }

  @Override
  public Optional<Snapshots> snapshots() {
    return Optional.of(new PostgresSnapshots());
  }

  @Override
  public FailureClassifier failures() {
    return new PostgresFailures();
  }
}
