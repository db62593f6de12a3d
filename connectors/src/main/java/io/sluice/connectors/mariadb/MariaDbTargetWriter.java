package io.sluice.connectors.mariadb;

import io.sluice.connectors.sql.StandardTargetWriter;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.ForeignKey;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** InnoDB checks a foreign key at each row, not at the statement's end. */
final class MariaDbTargetWriter extends StandardTargetWriter {
  private static final String SEQUENCE_NAME =
      """
      select substr(column_default, 9, char_length(column_default) - 9) from information_schema.columns
      where table_schema = ? and table_name = ? and column_name = ? and column_default like 'nextval(%)'""";

  private record Sequence(BigDecimal next, long step) {}

  private final Product product;

  MariaDbTargetWriter(MariaDbSyntax syntax) {
    super(syntax);
    this.product = syntax.product();
  }

  /** LOCK TABLES would commit. */
  @Override
  public void lock(Session session, TableShape target, String condition) {
    session.number(
        "select count(*) from %s where %s for update"
            .formatted(syntax.table(target.name()), condition));
  }

  /** TRUNCATE would commit. */
  @Override
  public long clear(Session session, TableShape target) {
    return selfReferences(target).isEmpty()
        ? super.clear(session, target)
        : deleteChildrenFirst(session, target, "");
  }

  @Override
  public long insert(Session session, TableShape target, List<String> columns, String rows) {
    return session.execute(product.keepingZeros(insertInto(target, columns) + " " + rows));
  }

  @Override
  public long delete(Session session, TableShape target, List<String> key, String rows) {
    String sameKey = equal(syntax.table(target.name()), key, "s", key);
    return deleteChildrenFirst(session, target, " join (%s) s on %s".formatted(rows, sameKey));
  }

  /**
   * AUTO_INCREMENT moves past explicit values by itself. Of a sequence, only the end of the values
   * that it has cached can be read without drawing one.
   */
  @Override
  public boolean sequenceIsBehind(Session session, TableShape target, String column) {
    return session
        .first(
            SEQUENCE_NAME,
            row -> row.getString(1),
            target.name().schema(),
            target.name().name(),
            column)
        .flatMap(
            name ->
                session.first(
                    "select next_not_cached_value, increment from " + name,
                    row -> new Sequence(row.getBigDecimal(1), row.getLong(2))))
        .map(sequence -> reaches(session, target, column, sequence.next(), sequence.step()))
        .orElse(false);
  }

  /** Deletes the rows that a join picks. An alias would need the url to name a schema. */
  private long deleteChildrenFirst(Session session, TableShape target, String join) {
    String table = syntax.table(target.name());
    // MySQL joins by hash only in a query, and a merged one would be part of the write.
    String hint = join.isEmpty() ? "" : product.unmerged("s");
    String delete = "delete " + hint + table + " from " + table + join;
    List<ForeignKey> references = selfReferences(target);
    if (references.isEmpty()) {
      return session.execute(delete);
    }
    StringBuilder children = new StringBuilder();
    StringJoiner none = new StringJoiner(" and ", " where ", "");
    for (int i = 0; i < references.size(); i++) {
      ForeignKey key = references.get(i);
      String child = "sluice_child" + i;
      children.append(
          " left join %s %s on %s"
              .formatted(table, child, equal(child, key.columns(), table, key.parentColumns())));
      none.add(child + "." + syntax.quote(key.columns().get(0)) + " is null");
    }
    long count = 0;
    long level;
    do {
      level = session.execute(delete + children + none);
      count += level;
    } while (level > 0);
    // What is left refers to itself, is in a cycle, or has children that stay.
    for (ForeignKey key : references) {
      key.columns().stream()
          .filter(column -> target.column(column).nullable())
          .limit(1)
          .map(
              column ->
                  "update %4$s%1$s%2$s set %1$s.%3$s = null"
                      .formatted(table, join, syntax.quote(column), hint))
          .forEach(session::execute);
    }
    return count + session.execute(delete);
  }

  private String equal(
      String left, List<String> leftColumns, String right, List<String> rightColumns) {
    return IntStream.range(0, leftColumns.size())
        .mapToObj(
            i ->
                "%s.%s = %s.%s"
                    .formatted(
                        left,
                        syntax.quote(leftColumns.get(i)),
                        right,
                        syntax.quote(rightColumns.get(i))))
        .collect(Collectors.joining(" and "));
  }

  private static List<ForeignKey> selfReferences(TableShape target) {
    return target.foreignKeys().stream().filter(ForeignKey::referencesItself).toList();
  }
}
