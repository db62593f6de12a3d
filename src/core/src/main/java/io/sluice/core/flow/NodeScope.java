package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the SQL of one node is written with.
 *
 * @param run null where the node is only described, and must read and change nothing
 */
record NodeScope(
    Flow flow,
    Session session,
    FlowNode node,
    List<Relation> inputs,
    OrderedColumns ordered,
    @Nullable NodeRun run) {

  /** The input's row numbers, among the user's own column names. */
  static final String POSITION = "sl$row";

  /**
   * The input as users' SQL sees it.
   *
   * @param query gives the columns under their own names
   */
  record Named(String query, Fields fields, String position) {
    String from() {
      return "(" + query + ") input";
    }
  }

  NodeScope in(NodeRun computing) {
    return new NodeScope(flow, session, node, inputs, ordered, computing);
  }

  NodeScope describing() {
    return new NodeScope(flow, session, node, inputs, ordered, null);
  }

  /** The same, with other rows for one input. */
  NodeScope reading(int input, Relation rows) {
    List<Relation> others = new ArrayList<>(inputs);
    others.set(input, rows);
    return new NodeScope(flow, session, node, others, ordered, run);
  }

  NodeRun running() {
    return Objects.requireNonNull(run);
  }

  /** Tells the run of rows that no count of a step shows. */
  void count(String text) {
    running().note(Note.count(text, text));
  }

  long inputRows() {
    return session.number("select count(*) from " + input().as("i"));
  }

  /** Columns that are text, but for those that a {@code types} option names. */
  List<Column> typed(List<String> names, Map<String, String> types) {
    List<Column> columns =
        names.stream().map(name -> new Column(name, conversions().text())).toList();
    Fields found = Fields.of(columns, Relation::physical);
    Map<String, SqlType> given = new HashMap<>();
    types.forEach((column, type) -> given.put(found.get(column).name(), type(column, type)));
    return names.stream()
        .map(name -> new Column(name, given.getOrDefault(name, conversions().text())))
        .toList();
  }

  /** The SQL list of some columns' canonical texts. */
  String texts(List<Field> fields) {
    return Sql.list(
        fields.stream().map(field -> conversions().asText(field.sql(), field.type())).toList());
  }

  List<Column> asText(List<Column> columns) {
    return columns.stream().map(column -> new Column(column.name(), conversions().text())).toList();
  }

  Syntax syntax() {
    return session.dialect().syntax();
  }

  Conversions conversions() {
    return session.dialect().conversions();
  }

  RowOrder order() {
    return new RowOrder(syntax(), conversions(), ordered);
  }

  Relation input() {
    return inputs.get(0);
  }

  /** A user's expression, with its parameters' values. */
  String expression(String sql) {
    return "(" + flow.parameters().nested(session, sql) + ")";
  }

  /**
   * The order of the input's {@code fields} for a node that must be repeatable whatever its input:
   * by value where the input promises no order and the user gave it none.
   */
  String repeatableOrder(Fields fields, String position) {
    Source.Flow input = node.inputs().get(0);
    return flow.graph().repeatability(input.node()).repeatable() || flow.graph().hasOrder(input)
        ? position
        : order().byValue(fields) + ", " + position;
  }

  /**
   * An expression over {@link #named} input, which orders untyped columns by the types they feed.
   */
  String overInput(String sql) {
    Fields fields = input().fields("i");
    return OrderedColumns.read(session, expression(sql))
        .replacing(
            name ->
                fields
                    .find(name.name())
                    .filter(field -> ordered.typed().containsKey(field.name()))
                    .map(field -> new Field(field.name(), field.type(), "input." + name.text()))
                    .map(field -> "(" + ordered.key(conversions(), field) + ")"))
        .toString();
  }

  Named named(Collection<String> userSql) {
    return named(userSql, Field::sql, input().tags(), true);
  }

  /** A whole query cannot be rewritten safely, so it gets the columns that it orders with types. */
  Named namedForQuery(String query, boolean withPosition) {
    return named(
        List.of(query), field -> ordered.key(conversions(), field), List.of(), withPosition);
  }

  /** Names each column as the SQL spells it, so that both sold_on and "Sold On" find it. */
  private Named named(
      Collection<String> userSql,
      Function<Field, String> value,
      List<Tag> tags,
      boolean withPosition) {
    Relation relation = input();
    Map<String, String> spellings = spellings(userSql);
    List<String> names =
        relation.columns().stream()
            .map(column -> syntax().quote(spellingOf(column.name(), spellings, relation)))
            .toList();
    List<String> items =
        new ArrayList<>(Sql.named(relation.fields("i").all().stream().map(value).toList(), names));
    if (relation.has(Tag.FILE)
        && spellings.containsKey("_file")
        && relation.fields("i").find("_file").isEmpty()) {
      items.add("i.sl_file as " + syntax().quote("_file"));
    }
    Function<Tag, String> hidden = tag -> syntax().quote(tag.column().replace('_', '$'));
    tags.forEach(tag -> items.add("i." + tag.column() + " as " + hidden.apply(tag)));
    if (withPosition) {
      items.add("i.sl_row as " + syntax().quote(POSITION));
    }
    return new Named(
        "select " + Sql.list(items) + " from " + relation.as("i"),
        Fields.of(relation.columns(), index -> "input." + names.get(index))
            .tagged(tags, tag -> "input." + hidden.apply(tag)),
        "input." + syntax().quote(POSITION));
  }

  /** A table of the target's database, as the user named it. */
  TableShape table(String written) {
    return session
        .dialect()
        .catalog()
        .find(session, written)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "There is no table '%s' in '%s'. Check its name and schema."
                        .formatted(written, session.database().name())));
  }

  Fields fields(TableShape table, String alias) {
    return new Fields(
        table.columns().stream()
            .map(
                column ->
                    new Field(
                        column.name(), column.type(), alias + "." + syntax().quote(column.name())))
            .toList());
  }

  SqlType type(String column, String written) {
    return conversions()
        .type(session, written)
        .orElseThrow(
            () ->
                SluiceException.invalid(
                    "Column '%s' has the unknown type '%s'. Use a SQL type, such as text, integer or date."
                        .formatted(column, written)));
  }

  /**
   * The SQL of {@code field} for comparing with {@code other}: text is read as the other's type.
   */
  String comparable(Field field, Field other) {
    return field.type().kind() == Kind.TEXT && other.type().kind() != Kind.TEXT
        ? conversions().convert(field.sql(), field.type(), other.type())
        : field.sql();
  }

  String equal(Field left, Field right) {
    return comparable(left, right) + " = " + comparable(right, left);
  }

  /** How to read each of these so that one column holds them all: as text, if they differ. */
  Function<Field, String> sharingColumn(List<Field> fields) {
    Set<Kind> kinds = fields.stream().map(field -> field.type().kind()).collect(Collectors.toSet());
    boolean alike =
        fields.stream().map(Field::type).distinct().count() == 1
            || kinds.stream().allMatch(Kind::isNumber)
            || kinds.stream().allMatch(Kind::hasDate);
    return field -> alike ? field.sql() : conversions().asText(field.sql(), field.type());
  }

  /** The name by which the SQL calls a column, if it does. */
  private static String spellingOf(
      String column, Map<String, String> spellings, Relation relation) {
    String normal = InputNames.normal(column);
    String letters = InputNames.bare(column);
    return Optional.ofNullable(spellings.get(normal))
        .or(
            () ->
                spellings.values().stream()
                    .filter(word -> InputNames.bare(word).equals(letters))
                    .filter(
                        word ->
                            InputNames.find(relation.columns(), Column::name, word)
                                .filter(found -> found.name().equals(column))
                                .isPresent())
                    .findFirst())
        .orElse(normal);
  }

  private Map<String, String> spellings(Collection<String> userSql) {
    Map<String, String> spellings = new LinkedHashMap<>();
    for (String sql : userSql) {
      for (Token token : SqlText.of(sql, syntax().lexicon()).tokens()) {
        if (token.kind() == Token.Kind.QUOTED_NAME) {
          spellings.put(InputNames.normal(token.name()), token.name());
        } else if (token.isName()) {
          spellings.putIfAbsent(InputNames.normal(token.name()), token.foldedName());
        }
      }
    }
    return spellings;
  }
}
