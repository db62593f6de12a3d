package io.sluice.core.errorstack.edits;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A selection, its states aside, as searches for text in a stack's JSON. No database need parse a
 * row for them, and few rows pass that {@link Selection#matches} then turns down.
 *
 * @param possible what every selected row meets
 * @param certain of those rows, the ones that meet these too are selected
 */
record RowSearch(List<String> possible, List<String> certain) {
  static RowSearch of(Session session, ErrorStack stack, Selection selection) {
    Syntax syntax = session.dialect().syntax();
    RowSearch search = new RowSearch(new ArrayList<>(), new ArrayList<>());
    List<Long> ids = selection.ids();
    if (!ids.isEmpty()) {
      search.possible.add(
          "id between %d and %d and id in (%s)"
              .formatted(
                  ids.get(0),
                  ids.get(ids.size() - 1),
                  Sql.list(ids.stream().map(String::valueOf).toList())));
    }
    if (selection.run() != null) {
      search.possible.add(ErrorStack.isOfRun(syntax, selection.run()));
    }
    if (selection.kind() != null || selection.check() != null) {
      search.possible.add(syntax.contains("checks", label(selection.kind(), selection.check())));
    }
    if (!selection.where().isEmpty()) {
      List<String> columns = lastColumns(session, stack);
      selection.where().forEach((name, value) -> search.add(session, columns, name, value));
    }
    if (!selection.withMalformed()) {
      search.possible.add("malformed is null");
      search.possible.add(Sql.not(syntax.contains("checks", label("malformed", null))));
    }
    return search;
  }

  /** Not through the index on the state, from which a database would look up row after row. */
  static String inStates(Set<ErrorState> states) {
    return "case when state in (%s) then 1 else 0 end = 1"
        .formatted(
            Sql.list(states.stream().map(state -> "'" + state.label() + "'").sorted().toList()));
  }

  /** The whole condition for the rows in some states that may be selected. */
  String among(Set<ErrorState> states) {
    return Stream.concat(possible.stream(), Stream.of(inStates(states)))
        .collect(Collectors.joining(" and "));
  }

  String isCertain() {
    return certain.isEmpty() ? Sql.TRUE : String.join(" and ", certain);
  }

  private static String label(@Nullable String kind, @Nullable String check) {
    return (kind == null ? "" : "{\"kind\":" + Json.write(kind))
        + ","
        + (check == null ? "" : "\"check\":" + Json.write(check) + "}");
  }

  private static List<String> lastColumns(Session session, ErrorStack stack) {
    return session
        .first(
            "select row_values from %1$s where id = (select max(id) from %1$s)"
                .formatted(stack.sql(session)),
            row -> List.copyOf(Json.readRow(row.getString(1)).keySet()))
        .orElse(List.of());
  }

  /** Rows that spell or place the column otherwise than the last one are left for Java to judge. */
  private void add(Session session, List<String> columns, String name, @Nullable String value) {
    Syntax syntax = session.dialect().syntax();
    String column = Columns.find(columns, name).orElse(name);
    String key = (columns.indexOf(column) == 0 ? "{" : ",") + Json.write(column) + ":";
    List<String> spellings = spellings(session, value);
    String hasValue = anyOf(syntax, key, spellings);
    String hasItSomewhere = anyOf(syntax, ":", spellings);
    // One search rules most rows out, unless it is for a null, which many have somewhere.
    if (value == null || value.isEmpty()) {
      String hasNoText = Sql.not(syntax.contains("row_values", key + '"'));
      possible.add(
          Sql.or(syntax.contains("row_values", key + "\"\""), Sql.and(hasNoText, hasItSomewhere)));
    } else {
      possible.add(hasItSomewhere);
      possible.add(Sql.or(hasValue, Sql.not(syntax.contains("row_values", key))));
    }
    certain.add(hasValue);
  }

  /** Runs write rows in SQL, and edits in Java. The two escape some characters differently. */
  private static List<String> spellings(Session session, @Nullable String value) {
    if (value == null || value.isEmpty()) {
      return List.of("null", "\"\"");
    }
    Syntax syntax = session.dialect().syntax();
    Stream<String> inSql =
        StorableText.isStorable(value)
            ? session
                .first("select " + syntax.jsonString(syntax.text(value)), row -> row.getString(1))
                .stream()
            : Stream.empty();
    return Stream.concat(Stream.of(Json.write(value)), inSql).distinct().toList();
  }

  private static String anyOf(Syntax syntax, String before, List<String> spellings) {
    return spellings.stream()
        .map(spelling -> syntax.contains("row_values", before + spelling))
        .collect(Collectors.joining(" or ", "(", ")"));
  }
}
