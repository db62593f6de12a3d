package io.sluice.core.flow;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a node can read. Users' names stay out of the database: the columns are {@code c1},
 * {@code c2}…, and {@code sl_row} gives the rows' order.
 *
 * @param from a table, or a query in brackets
 */
record Relation(String from, List<Column> columns, List<Tag> tags) {

  Relation {
    tags = tags.stream().distinct().sorted().toList();
  }

  /** Version 1 of the work schema knew one tag. */
  @JsonCreator
  static Relation stored(
      @JsonProperty("from") String from,
      @JsonProperty("columns") List<Column> columns,
      @JsonProperty("tags") @Nullable List<Tag> tags,
      @JsonProperty("fromFile") boolean fromFile) {
    return new Relation(
        from, columns, fromFile ? List.of(Tag.FILE) : Objects.requireNonNullElse(tags, List.of()));
  }

  static String physical(int index) {
    return "c" + (index + 1);
  }

  /** No rows, so that queries over rows that do not exist can be described. */
  static Relation empty(Conversions conversions, List<Column> columns, List<Tag> tags) {
    List<String> items = new ArrayList<>();
    for (Column column : columns) {
      items.add(conversions.nullOf(column.type()) + " as " + physical(items.size()));
    }
    items.add(conversions.nullOf(conversions.bigint()) + " as sl_row");
    tags.forEach(tag -> items.add(tag.none(conversions) + " as " + tag.column()));
    return new Relation(
        "(select * from (select %s) e where 1 = 0)".formatted(Sql.list(items)), columns, tags);
  }

  String as(String alias) {
    return from + " " + alias;
  }

  boolean has(Tag tag) {
    return tags.contains(tag);
  }

  /** The SQL of a tag, which is null where the rows do not have it. */
  String tag(Tag tag, String alias, Conversions conversions) {
    return has(tag) ? alias + "." + tag.column() : tag.none(conversions);
  }

  /** Its columns and tags, as a query that knows it by {@code alias} reads them. */
  Fields fields(String alias) {
    return Fields.of(columns, index -> alias + "." + physical(index))
        .tagged(tags, tag -> alias + "." + tag.column());
  }

  /** Those that are no {@link BadRow}. */
  Relation sound() {
    if (!has(Tag.FAULT)) {
      return this;
    }
    return fields("s")
        .selections()
        .untag(Tag.FAULT)
        .at("s.sl_row", as("s") + " where s.sl_fault is null")
        .view(columns);
  }

  /** What follows {@code from} for the first rows of each window, known as {@code i}. */
  String firstOfEach(String window, long count) {
    return "(select i.*, row_number() over (%s) as sl_place from %s) i where i.sl_place <= %d"
        .formatted(window, as("i"), count);
  }

  /** A row as a JSON object of texts, without the columns that its file lacks. */
  String json(String alias, Dialect dialect) {
    Syntax syntax = dialect.syntax();
    List<String> members = new ArrayList<>();
    for (Field field : fields(alias).all()) {
      String text = syntax.jsonString(dialect.conversions().asText(field.sql(), field.type()));
      String lacked =
          has(Tag.GAPS)
              ? Sql.and(field.sql() + " is null", FileGaps.lacks(alias, field.name(), syntax))
              : Sql.FALSE;
      members.add(
          Sql.when(
              Sql.not(lacked),
              syntax.concat(List.of(syntax.text("," + Json.write(field.name()) + ":"), text))));
    }
    return syntax.concat(
        List.of(
            syntax.text("{"), "substr(%s, 2)".formatted(syntax.concat(members)), syntax.text("}")));
  }
}
