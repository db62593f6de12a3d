package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.Snapshots;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.jdbc.ForeignAccess.Query;
import io.sluice.core.input.jdbc.ForeignDatabase.Bounds;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits a query of another database into ranges of a column, which are read in one snapshot. */
public final class KeyRanges {
  /** With these, a row may have another value, and so another range, each time it is read. */
  private static final List<String> UNSTEADY =
      List.of("row_number", "ntile", "random", "gen_random_uuid");

  private final ConnectorAccess access;
  private final Snapshots snapshots;
  private final String query;
  private final Map<String, ParameterValue> parameters;
  private final @Nullable Bounds bounds;

  /**
   * The ranges.
   *
   * @param rows in all of them together
   * @param conditions the SQL of each; every row meets exactly one
   */
  public record Cut(String snapshot, long rows, List<String> conditions) {}

  KeyRanges(
      ForeignAccess access,
      String query,
      Map<String, ParameterValue> parameters,
      @Nullable Bounds bounds) {
    if (!(access instanceof ConnectorAccess known) || known.snapshots().isEmpty()) {
      throw SluiceException.invalid(
          "the database behind '%s' cannot share a snapshot between connections, as PostgreSQL can, so a row that changes meanwhile could be read twice or not at all. Remove 'partitions'."
              .formatted(access.name()));
    }
    this.access = known;
    this.snapshots = known.snapshots().orElseThrow();
    this.query = query;
    this.parameters = parameters;
    this.bounds = bounds;
  }

  /** Refuses a query that this column cannot split. It reads no rows. */
  public void check(String column) {
    access.read(session -> keyOf(session, column));
  }

  public HeldSnapshot hold() {
    return new HeldSnapshot(access, snapshots);
  }

  /** At most so many ranges, of about as many rows each. Nulls are in the first. */
  public Cut cut(String snapshot, String column, int most) {
    return access.read(
        session -> {
          try {
            snapshots.adopt(session.connection(), snapshot);
          } catch (SQLException e) {
            throw access.failure(e);
          }
          return cut(session, snapshot, keyOf(session, column), most);
        });
  }

  /** The rows of a range, counted from 0. */
  public TextSource source(Cut cut, int range) {
    Query within = access.prepare(query, parameters, bounds, cut.conditions().get(range));
    return new ForeignSource(
        access,
        new Query(
            within.columns(),
            connection -> {
              snapshots.adopt(connection, cut.snapshot());
              return within.start().on(connection);
            }));
  }

  private Cut cut(Session session, String snapshot, Column key, int most) {
    Conversions conversions = session.dialect().conversions();
    String value = "q." + session.dialect().syntax().quote(key.name());
    List<String> percentiles =
        IntStream.range(1, most)
            .mapToObj(
                part ->
                    "percentile_disc(%d.0 / %d) within group (order by %s)"
                        .formatted(part, most, value))
            .map(percentile -> conversions.asText(percentile, key.type()))
            .toList();
    Set<String> starts = new LinkedHashSet<>();
    long rows =
        session
            .first(
                "select count(*), %s from %s"
                    .formatted(
                        Sql.list(percentiles), access.rows(session, query, parameters, bounds)),
                row -> {
                  for (int column = 2; column <= most; column++) {
                    String start = row.getString(column);
                    if (start != null) {
                      starts.add(conversions.literal(start, key.type()));
                    }
                  }
                  return row.getLong(1);
                })
            .orElseThrow();
    List<String> conditions = new ArrayList<>();
    String from = null;
    for (String start : starts) {
      String below = value + " < " + start;
      conditions.add(from == null ? Sql.or(below, value + " is null") : Sql.and(from, below));
      from = value + " >= " + start;
    }
    conditions.add(from == null ? Sql.TRUE : from);
    return new Cut(snapshot, rows, conditions);
  }

  private Column keyOf(Session session, String name) {
    SqlText.of(query, session.dialect().syntax().lexicon()).significant().stream()
        .flatMap(token -> UNSTEADY.stream().filter(token::is))
        .findFirst()
        .ifPresent(
            function -> {
              throw SluiceException.invalid(
                  "each part runs the query anew, and its %s() may then give a row another value. Remove that, or 'partitions'."
                      .formatted(function));
            });
    List<Column> columns =
        session
            .dialect()
            .catalog()
            .describe(session, "select * from " + access.rows(session, query, parameters, null));
    Column key =
        InputNames.find(columns, Column::name, name)
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "the source has no column '%s'. It has %s."
                            .formatted(
                                name,
                                InputNames.quoted(columns.stream().map(Column::name).toList()))));
    SqlType.Kind kind = key.type().kind();
    if (!kind.isNumber()
        && !kind.hasDate()
        && kind != SqlType.Kind.TEXT
        && !key.type().sql().equals("uuid")) {
      throw SluiceException.invalid(
          "'%s' is of type %s, which has no ranges. Give 'by' a number, a date, a text or a UUID."
              .formatted(key.name(), key.type().sql()));
    }
    return key;
  }
}
