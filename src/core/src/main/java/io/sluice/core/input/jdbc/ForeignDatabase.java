package io.sluice.core.input.jdbc;

import io.sluice.core.database.Connector;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.TextSource;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.sql.ParameterValue;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Another database, as a source. One that Sluice can load is read through its {@link Connector},
 * unless a JDBC driver among the plugins takes its url. No connection is held between calls.
 */
public final class ForeignDatabase {
  private final Supplier<ForeignAccess> choice;
  private @Nullable ForeignAccess chosen;

  /**
   * Only the rows whose column is null, or at least one value and below another. Both are canonical
   * text, and null for an open end.
   */
  public record Bounds(String column, @Nullable String lowest, @Nullable String below) {}

  /** Connects to nothing yet. */
  public ForeignDatabase(ConnectionSettings settings, Path projectFolder, ClassLoader plugins) {
    Optional<Connector> known =
        Connector.installed(plugins).stream()
            .filter(connector -> settings.url().startsWith(connector.urlPrefix()))
            .filter(
                connector ->
                    isAmong(plugins, connector) || !DriverAccess.isPluggedIn(settings, plugins))
            .findFirst();
    this.choice =
        () ->
            known
                .filter(connector -> connector.isOwnProduct(settings.url(), settings.credentials()))
                .<ForeignAccess>map(
                    connector -> new ConnectorAccess(connector, settings, projectFolder))
                .orElseGet(() -> new DriverAccess(settings, plugins));
    // A missing driver is reported at once. Only a server can tell which product it is.
    this.chosen = known.isEmpty() ? choice.get() : null;
  }

  /** Runs work that reads, unless it is a database that only a driver knows. */
  public <T> Optional<T> ask(Function<Session, Optional<T>> question) {
    return access() instanceof ConnectorAccess known ? known.read(question) : Optional.empty();
  }

  /** A query for all of a table or view, by the name that a user wrote. */
  public String tableQuery(String writtenTableName) {
    return access().tableQuery(writtenTableName);
  }

  /** A query's rows. This reads its columns, so a fault in it is reported here. */
  public TextSource source(
      String query, Map<String, ParameterValue> parameters, @Nullable Bounds bound) {
    return new ForeignSource(access(), access().prepare(query, parameters, bound));
  }

  /** The same rows, to be split. A database that cannot share a snapshot is refused. */
  public KeyRanges ranges(
      String query, Map<String, ParameterValue> parameters, @Nullable Bounds bound) {
    return new KeyRanges(access(), query, parameters, bound);
  }

  static boolean isAmong(ClassLoader plugins, Object service) {
    return service.getClass().getClassLoader() == plugins
        && plugins != ForeignDatabase.class.getClassLoader();
  }

  /** A table with its keys, by the name that a user wrote. */
  public Optional<TableShape> table(String written) {
    return access().table(written);
  }

  Map<String, TableShape> tablesIn(@Nullable String schema) {
    return access().tablesIn(schema);
  }

  private ForeignAccess access() {
    if (chosen == null) {
      chosen = choice.get();
    }
    return chosen;
  }
}
