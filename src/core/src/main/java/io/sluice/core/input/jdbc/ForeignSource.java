package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.TextCursor;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.jdbc.ForeignAccess.Query;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.input.values.StoredValues;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A query in another database, streamed through a cursor on a connection of its own. */
final class ForeignSource implements TextSource {
  private static final Logger log = LoggerFactory.getLogger(ForeignSource.class);

  private final ForeignAccess access;
  private final Query query;
  private final List<Column> columns;

  ForeignSource(ForeignAccess access, Query query) {
    this.access = access;
    this.query = query;
    this.columns =
        query.columns().stream()
            .map(column -> new Column(column.name().strip(), column.type()))
            .toList();
    Set<String> seen = new HashSet<>();
    for (Column column : columns) {
      if (!seen.add(InputNames.normal(column.name()))) {
        throw SluiceException.invalid(
            "The source in '%s' has two columns named %s. Rename one in a query, with AS"
                .formatted(access.name(), column.name()));
      }
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  /** A database has one spelling, so there is nothing to survey. */
  @Override
  public TextRows open(List<Reading> readings, boolean surveyFirst) {
    Connection connection = access.open();
    try {
      // Some drivers use a cursor only within a transaction.
      connection.setAutoCommit(false);
      return new Rows(connection, query.start().on(connection), readings);
    } catch (SQLException e) {
      disconnect(connection);
      throw access.failure(e);
    }
  }

  /** Closing the result or rolling back first would make some drivers fetch the rest. */
  private void disconnect(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("The connection '{}' did not close: {}", access.name(), access.message(e));
    }
  }

  private final class Rows implements TextRows {
    private final Connection connection;
    private final TextCursor cursor;
    private final List<Reading> readings;
    private final @Nullable String[] values = new String[columns.size()];
    private @Nullable String malformed;

    Rows(Connection connection, TextCursor cursor, List<Reading> readings) {
      this.connection = connection;
      this.cursor = cursor;
      this.readings = List.copyOf(readings);
    }

    @Override
    public boolean next() {
      try {
        List<@Nullable String> row = cursor.next();
        if (row == null) {
          return false;
        }
        malformed = null;
        for (int i = 0; i < values.length; i++) {
          String text = row.get(i);
          if (text != null && !StorableText.isStorable(text)) {
            malformed = StorableText.FAULT + ", in " + columns.get(i).name();
            text = StorableText.shown(text);
          }
          values[i] = text;
        }
        return true;
      } catch (SQLException e) {
        throw access.failure(e);
      }
    }

    @Override
    public @Nullable String arrived(int column) {
      return values[column];
    }

    @Override
    public @Nullable String converted(int reading) {
      Reading wanted = readings.get(reading);
      return StoredValues.read(values[wanted.column()], wanted, "", null);
    }

    @Override
    public @Nullable String malformed() {
      return malformed;
    }

    @Override
    public @Nullable String file() {
      return null;
    }

    @Override
    public long line() {
      return 0;
    }

    @Override
    public @Nullable String spellings() {
      return null;
    }

    @Override
    public void close() {
      disconnect(connection);
    }
  }
}
