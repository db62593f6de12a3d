package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.ShapeBuilder;
import io.sluice.connectors.sql.Tokens;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table's constraints, from SHOW CREATE TABLE. {@code information_schema} hides CHECKs and the
 * rules of foreign keys from a user who has grants on tables only.
 */
final class TableDefinition {
  private static final Lexicon LEXICON = Lexicon.MYSQL;

  private final TableName table;

  /** Its columns, keys and constraints. */
  private final List<Item> items;

  /** One line of the definition: its text, and its tokens without white space. */
  private record Item(List<Token> tokens, List<Token> words) {

    /** The items in the first brackets after a keyword. */
    List<List<Token>> bracketsAfter(String keyword) {
      return Tokens.bracketedItems(
          Tokens.join(tokens.subList(indexOf(tokens, keyword), tokens.size())), LEXICON);
    }

    List<String> namesAfter(String keyword) {
      return bracketsAfter(keyword).stream().map(Item::firstName).toList();
    }

    static String firstName(List<Token> part) {
      return part.stream().filter(Token::isName).findFirst().orElseThrow().name();
    }
  }

  private TableDefinition(TableName table, String statement) {
    this.table = table;
    this.items =
        Tokens.bracketedItems(statement, LEXICON).stream()
            .map(tokens -> new Item(tokens, new SqlText(tokens).significant()))
            .toList();
  }

  static TableDefinition read(Session session, TableName table) {
    String query = "show create table " + session.dialect().syntax().table(table);
    return new TableDefinition(table, session.first(query, row -> row.getString(2)).orElseThrow());
  }

  /** Adds the constraints to a shape that has its columns. */
  void describe(ShapeBuilder shape) {
    for (Item item : items) {
      List<Token> words = item.words();
      // Rules over periods of time are left to the database.
      if (words.get(0).is("period") || Tokens.has(words, "overlaps")) {
        shape.hiddenRules(true);
      } else if (words.get(0).is("primary") || words.get(0).is("unique")) {
        shape.uniqueKey(uniqueKey(item, shape), words.get(0).is("primary"));
      } else if (Tokens.has(words, "check")
          && !Tokens.join(item.tokens()).endsWith("NOT ENFORCED */")) {
        String sql = Tokens.join(item.bracketsAfter("check").get(0));
        String name = words.get(words.get(0).is("constraint") ? 1 : 0).name();
        shape.condition(new Condition(name, Tokens.columnsIn(sql, shape.columns(), LEXICON), sql));
      }
    }
    foreignKeys().forEach(shape::foreignKey);
  }

  /** The columns that have a CHECK of {@code json_valid} alone, as the type JSON gives them. */
  Set<String> jsonColumns() {
    return items.stream()
        .filter(item -> Tokens.has(item.words(), "check"))
        .map(item -> new SqlText(item.bracketsAfter("check").get(0)).significant())
        .filter(check -> check.size() == 4 && check.get(0).is("json_valid"))
        .map(check -> check.get(2).name())
        .collect(Collectors.toSet());
  }

  List<ForeignKey> foreignKeys() {
    return items.stream()
        .filter(item -> Tokens.has(item.words(), "foreign"))
        .map(this::foreignKey)
        .toList();
  }

  private ForeignKey foreignKey(Item item) {
    List<Token> words = item.words();
    int parent = indexOf(words, "references") + 1;
    int onDelete = indexOf(words, "delete");
    return new ForeignKey(
        words.get(1).name(),
        table,
        item.namesAfter("foreign"),
        words.get(parent + 1).is(".")
            ? new TableName(words.get(parent).name(), words.get(parent + 2).name())
            : new TableName(table.schema(), words.get(parent).name()),
        item.namesAfter("references"),
        onDelete >= 0
            && (words.get(onDelete + 1).is("cascade") || words.get(onDelete + 1).is("set")));
  }

  private static UniqueKey uniqueKey(Item item, ShapeBuilder shape) {
    List<String> parts = new ArrayList<>();
    Set<String> columns = new LinkedHashSet<>();
    for (List<Token> part : item.bracketsAfter("key")) {
      List<Token> words = new SqlText(part).significant();
      if (words.get(0).is("(")) {
        String expression = Tokens.join(Tokens.bracketedItems(Tokens.join(part), LEXICON).get(0));
        parts.add("(" + expression + ")");
        columns.addAll(Tokens.columnsIn(expression, shape.columns(), LEXICON));
        continue;
      }
      columns.add(words.get(0).name());
      String column = words.get(0).text();
      boolean isPrefix = words.size() > 1 && words.get(1).is("(");
      parts.add(isPrefix ? "left(%s, %s)".formatted(column, words.get(2).text()) : column);
    }
    String name = item.words().get(0).is("primary") ? "PRIMARY" : item.words().get(2).name();
    return new UniqueKey(name, List.copyOf(columns), parts, null, false);
  }

  private static int indexOf(List<Token> tokens, String keyword) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is(keyword))
        .findFirst()
        .orElse(-1);
  }
}
