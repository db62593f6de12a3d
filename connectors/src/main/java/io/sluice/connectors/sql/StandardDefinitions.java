package io.sluice.connectors.sql;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.NewTable;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The definitions as standard SQL has them. */
public abstract class StandardDefinitions implements Definitions {
  /** What every database takes, so that a table can be copied on to any other. */
  protected static final int LONGEST_NAME = 63;

  private static final int SPARE_DIGITS = 4;
  private static final List<Integer> USUAL_DIGITS = List.of(18, 38);

  protected final Syntax syntax;
  protected final Conversions conversions;

  protected StandardDefinitions(Syntax syntax, Conversions conversions) {
    this.syntax = syntax;
    this.conversions = conversions;
  }

  /** A query for the name of the schema in which the connection starts. */
  protected String schemaQuery() {
    return "select current_schema()";
  }

  /** A query for the schema and name of each table in the schema {@code ?}. */
  protected abstract String tablesQuery();

  /** The parts of a name, as the catalog would store them. */
  protected List<String> parts(String written) {
    return Tokens.nameParts(written, syntax.lexicon()).stream().map(Token::name).toList();
  }

  @Override
  public Optional<TableName> nameOf(Session session, String written) {
    List<String> parts = parts(written);
    return switch (parts.size()) {
      case 1 -> ownSchema(session).map(schema -> new TableName(schema, parts.get(0)));
      case 2 -> Optional.of(new TableName(parts.get(0), parts.get(1)));
      default -> Optional.empty();
    };
  }

  @Override
  public List<TableName> tablesIn(Session session, @Nullable String schema) {
    return (schema == null ? ownSchema(session) : parts(schema).stream().findFirst())
        .stream()
            .flatMap(
                name ->
                    session
                        .list(
                            tablesQuery(),
                            row -> new TableName(row.getString(1), row.getString(2)),
                            name)
                        .stream())
            .sorted(Comparator.comparing(TableName::name))
            .toList();
  }

  /** By trying, which suits a database whose transactions outlive a failed statement. */
  @Override
  public boolean isReserved(Session session, String word) {
    try {
      session.number("select %1$s.a from (select 1 as a) as %1$s".formatted(word));
      return false;
    } catch (DatabaseException e) {
      if (e.kind() == SluiceException.Kind.TRANSIENT) {
        throw e;
      }
      return true;
    }
  }

  @Override
  public Optional<String> limitPassedBy(String name) {
    return Optional.of(LONGEST_NAME + " characters")
        .filter(limit -> name.codePointCount(0, name.length()) > LONGEST_NAME);
  }

  @Override
  public SqlType decimal(int wholeDigits, int scale) {
    int needed = wholeDigits + scale;
    int digits =
        USUAL_DIGITS.stream()
            .filter(usual -> usual >= needed + SPARE_DIGITS)
            .findFirst()
            .orElse(Math.max(needed, USUAL_DIGITS.get(1)));
    return conversions.holding(TypeName.sized(SqlType.Kind.DECIMAL, "decimal", digits, scale));
  }

  @Override
  public String create(NewTable table) {
    List<String> items = new ArrayList<>();
    for (Column column : table.columns()) {
      items.add(
          definition(column) + (table.mandatory().contains(column.name()) ? " not null" : ""));
    }
    if (!table.primaryKey().isEmpty()) {
      items.add("primary key " + list(table.primaryKey()));
    }
    table.uniqueKeys().forEach(key -> items.add("unique " + list(key)));
    for (NewTable.Reference key : table.references()) {
      items.add(
          "foreign key %s references %s %s"
              .formatted(
                  list(key.columns()),
                  parent(table.name(), key.parent()),
                  list(key.parentColumns())));
    }
    return "create table %s (\n  %s\n)"
        .formatted(syntax.table(table.name()), String.join(",\n  ", items));
  }

  @Override
  public String add(TableName table, Column column) {
    return "alter table %s add column %s".formatted(syntax.table(table), definition(column));
  }

  @Override
  public Optional<String> widen(Session session, TableName table, String column, SqlType type) {
    return Optional.of(
        "alter table %s alter column %s set data type %s"
            .formatted(syntax.table(table), syntax.quote(column), type.sql()));
  }

  /** How a foreign key names its parent. */
  protected String parent(TableName child, TableName parent) {
    return syntax.table(parent);
  }

  private Optional<String> ownSchema(Session session) {
    return session.first(schemaQuery(), row -> row.getString(1));
  }

  private String definition(Column column) {
    return syntax.quote(column.name()) + " " + column.type().sql();
  }

  private String list(List<String> columns) {
    return columns.stream().map(syntax::quote).collect(Collectors.joining(", ", "(", ")"));
  }
}
