package io.sluice.connectors.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.Json;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.rows.RowLoader;
import io.sluice.core.rows.SparseLoad;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Scratch tables, bulk loads and the pieces of SQL that fill them. */
public abstract class WorkspaceContract extends Contract {
  private static final String AWKWARD = "a'b\"c\\d\\N\t\r\n? :x {y} %s é😀 ";

  protected WorkspaceContract(Supplier<TestDatabase> source) {
    super(source);
  }

  @Test
  void bulkLoadsEveryKindExactly() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("boolean", "true");
    values.put("bigint", "-9223372036854775808");
    values.put("decimal(38,10)", "1234567890123456789012345678.0123456789");
    values.put("double", "0.30000000000000004");
    values.put("text", AWKWARD + "x".repeat(300_000));
    values.put("varchar(1)", "");
    values.put("date", "0001-01-01");
    values.put("time", "23:59:59.999999");
    values.put("timestamp", "2024-03-31 02:30:00.000001");
    values.put("timestamptz", "9999-12-31 23:59:59+00");
    values.put("bytea", "\\x005c0aff");
    List<Column> columns =
        values.keySet().stream().map(type -> new Column(type, subject.type(type))).toList();
    TableName table = subject.database().workTable("kinds");

    subject
        .database()
        .write(
            session ->
                load(
                    session,
                    table,
                    columns,
                    List.of(values.values().toArray(String[]::new), new String[values.size()])));

    for (Column column : columns) {
      String text =
          subject.conversions().asText(subject.syntax().quote(column.name()), column.type());
      assertThat(subject.texts("select " + text + " from " + subject.syntax().table(table)))
          .containsExactlyInAnyOrder(values.get(column.name()), "~");
    }
  }

  @Test
  void aBulkLoadSharesTheTransaction() {
    TableName table = subject.database().workTable("undone");
    List<Column> columns = List.of(new Column("n", subject.conversions().bigint()));
    List<String[]> many = IntStream.range(0, 100_000).mapToObj(n -> new String[] {"" + n}).toList();
    subject.database().write(session -> load(session, table, columns, many.subList(0, 1)));
    String count = "select count(*) from " + subject.syntax().table(table);

    long seen =
        subject
            .database()
            .trial(
                new Cancellation(),
                session -> {
                  fill(session, table, columns, many);
                  return session.number(count);
                });

    assertThat(seen).isEqualTo(100_001);
    assertThat(subject.texts(count)).containsExactly("1");
  }

  @Test
  void anAbandonedLoadLeavesNothing() {
    TableName table = subject.database().workTable("abandoned");
    List<Column> columns = List.of(new Column("n", subject.conversions().bigint()));
    subject.database().write(session -> load(session, table, columns, List.of()));

    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(
                        session ->
                            new RowLoader(session, table, columns)
                                .load(
                                    sink -> {
                                      Collections.nCopies(30_000, new String[] {"1"})
                                          .forEach(sink::add);
                                      throw new IllegalStateException("The source broke");
                                    })))
        .hasMessage("The source broke")
        .hasNoSuppressedExceptions();

    assertThat(subject.texts("select n from " + subject.syntax().table(table))).isEmpty();
  }

  @Test
  void makesListsAndDropsTables() {
    Workspace workspace = subject.dialect().workspace();
    TableName table = subject.database().workTable("i$_a_rows");
    subject
        .database()
        .write(
            session -> {
              workspace.prepareForSets(session);
              String query =
                  "with r as (select 1 as n union all select 2) select n, 'x' as t from r";
              assertThat(workspace.createAs(session, table, query, Durability.FAST)).isEqualTo(2);
              workspace.createAs(
                  session, subject.database().workTable("i$xa_rows"), query, Durability.LOGGED);
              workspace.index(session, table, "n");
              workspace.analyze(session, table);
              assertThat(
                      session.execute(
                          "insert into %s values (null, null)"
                              .formatted(subject.syntax().table(table))))
                  .isOne();
              assertThat(workspace.tablesStartingWith(session, "i$_a")).containsExactly(table);
              workspace.drop(session, table);
              workspace.drop(session, table);
              assertThat(workspace.tablesStartingWith(session, "i$_a")).isEmpty();
            });
  }

  @Test
  void aCopyNumbersItsRowsFromOneWithoutAGap() {
    given(
        """
        create table whole (n integer); insert into whole values (10), (20), (30);
        create table thinned (n integer); insert into thinned values (5), (10), (15), (20), (30);
        delete from thinned where n in (5, 15);
        create table hiding (rowid integer, n integer); insert into hiding values (2, 10), (2, 20), (2, 30);
        create view seen as select n from whole""");

    for (String source : List.of("whole", "thinned", "hiding", "seen")) {
      TableName from = subject.table(source).name();
      TableName copy = subject.database().workTable("copy_of_" + source);
      UnaryOperator<String> query =
          number ->
              "select %s as sl_row, n from %s".formatted(number, subject.syntax().table(from));

      long rows =
          subject
              .database()
              .transaction(
                  session ->
                      subject
                          .dialect()
                          .workspace()
                          .createCopy(session, copy, from, query, Durability.FAST));

      assertThat(rows).isEqualTo(3);
      assertThat(
              subject.texts(
                  "select sl_row * 100 + n from %s order by n"
                      .formatted(subject.syntax().table(copy))))
          .as(source)
          .containsExactly("110", "220", "330");
    }
  }

  @Test
  void aNewTableGetsEachOfManyRowsOnceAndAColumnOnTheWay() {
    Column late = new Column("late", subject.conversions().text());
    List<Column> columns =
        List.of(
            new Column(Workspace.ROW_NUMBER, subject.conversions().bigint()),
            late,
            new Column("t", subject.conversions().text()));
    TableName table = subject.database().workTable("many");
    IntFunction<String[]> values =
        row -> new String[] {Integer.toString(row), row == 4_000 ? "here" : null, "x".repeat(row)};

    subject
        .database()
        .write(
            session -> {
              RowLoader.feed(
                  session,
                  new SparseLoad(session, table, Durability.FAST, columns, late::equals),
                  sink -> IntStream.rangeClosed(1, 5_000).mapToObj(values).forEach(sink::add));
              assertThat(subject.dialect().workspace().tablesStartingWith(session, "many"))
                  .containsExactly(table);
            });

    String name = subject.syntax().table(table);
    assertThat(
            subject.texts(
                "select count(distinct sl_row) from %s where length(t) = sl_row".formatted(name)))
        .containsExactly("5000");
    assertThat(subject.texts("select count(*) from " + name)).containsExactly("5000");
    assertThat(subject.texts("select sl_row from %s where late is not null".formatted(name)))
        .containsExactly("4000");
  }

  @Test
  void stagesWideRows() {
    SqlType type = subject.type("varchar(255)");
    List<Column> columns =
        IntStream.range(0, 150).mapToObj(i -> new Column("c" + i, type)).toList();
    String[] row = Collections.nCopies(150, "é".repeat(255)).toArray(String[]::new);
    TableName table = subject.database().workTable("wide");

    subject
        .database()
        .write(session -> load(session, table, columns, Collections.singletonList(row)));

    String all = subject.syntax().concat(columns.stream().map(Column::name).toList());
    assertThat(subject.texts("select " + all + " from " + subject.syntax().table(table)))
        .containsExactly(String.join("", row));
  }

  @Test
  void manyWorkersMayMakeTheWorkSchemaAtOnce() {
    ExecutorService workers = Executors.newFixedThreadPool(4);
    try {
      Stream.generate(
              () ->
                  CompletableFuture.runAsync(() -> WorkSchema.ensure(subject.database()), workers))
          .limit(4)
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      workers.shutdown();
    }
    assertThat(subject.texts("select count(*) from " + subject.database().work("schema_version")))
        .containsExactly(String.valueOf(WorkSchema.VERSION));
  }

  @Test
  void lastingTablesAreExact() {
    String table = subject.database().work("lasting");
    String create = "create table " + table + " (k varchar(9) primary key, t text, seen timestamp)";
    LocalDateTime seen = LocalDateTime.parse("2100-03-28T02:30:00.000001");
    subject
        .database()
        .write(
            session -> {
              session.execute(subject.dialect().workspace().lasting(create).orElseThrow());
              for (String key : List.of("a", "A", "a ")) {
                session.execute(
                    "insert into " + table + " values (?, ?, ?)", key, key.repeat(70_000), seen);
              }
              assertThat(
                      session.list(
                          "select seen from " + table + " where k = 'a'",
                          row -> row.getObject(1, LocalDateTime.class)))
                  .containsExactly(seen);
              Conversions conversions = subject.conversions();
              for (String same :
                  List.of(
                      subject.syntax().timestamp(seen),
                      conversions.literal(
                          "2100-03-28 02:30:00.000001", subject.type("timestamp")))) {
                assertThat(
                        session.number("select count(*) from " + table + " where seen = " + same))
                    .isEqualTo(3);
              }
            });
  }

  @Test
  void textStaysText() {
    Syntax syntax = subject.syntax();
    String none = subject.conversions().nullOf(subject.conversions().text());

    assertThat(subject.value(syntax.text(AWKWARD))).isEqualTo(AWKWARD);
    assertThat(subject.value(syntax.concat(List.of(none, syntax.text("a"), none)))).isEqualTo("a");
    assertThat(subject.value(syntax.concat(List.of(none)))).isEmpty();
    assertThat(subject.value(syntax.hash(syntax.text("é"))))
        .isEqualTo("66ddcd97cfdeabb2f6fb8a999b4bc76f");
    assertThat(
            Json.read(subject.value(syntax.jsonString(syntax.text(AWKWARD + "\1"))), String.class))
        .isEqualTo(AWKWARD + "\1");
    assertThat(subject.value(syntax.jsonString(none))).isEqualTo("null");
    String name = syntax.quote("a\"b`c");
    assertThat(subject.texts("select %1$s from (select 1 as %1$s) q".formatted(name)))
        .containsExactly("1");
  }

  @Test
  void recursionHasNoSmallLimit() {
    assertThat(
            subject.texts(
                "with recursive r (n) as (select 1 union all select n + 1 from r where n < 1200) select max(n) from r"))
        .containsExactly("1200");
  }

  private static void load(
      Session session, TableName table, List<Column> columns, List<String[]> rows) {
    session.dialect().workspace().create(session, table, columns, Durability.FAST);
    fill(session, table, columns, rows);
  }

  private static void fill(
      Session session, TableName table, List<Column> columns, List<String[]> rows) {
    new RowLoader(session, table, columns).load(sink -> rows.forEach(sink::add));
  }
}
