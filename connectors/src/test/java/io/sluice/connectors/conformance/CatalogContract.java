package io.sluice.connectors.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a catalog tells about tables and queries. */
public abstract class CatalogContract extends Contract {

  protected CatalogContract(Supplier<TestDatabase> source) {
    super(source);
  }

  @BeforeAll
  void createTables() {
    given(
        """
        create table product (maker integer, code varchar(10), primary key (code, maker));
        create table sale (
          id integer primary key,
          code varchar(10),
          maker integer,
          "Unit Price" decimal(9,2) default 1.5 not null check ("Unit Price" > 0),
          note varchar(20) default 'it''s (new)',
          seen date default (current_date),
          corrects integer,
          ticket integer,
          unique (ticket, maker),
          check (corrects <> id),
          foreign key (code, maker) references product (code, maker),
          foreign key (corrects) references sale (id));
        create unique index one_note on sale (note);
        create table measured (a integer, twice integer generated always as (a * 2) %s);
        create view recent as select id from sale"""
            .formatted(generatedStorage()));
  }

  /** How a generated column's definition ends. */
  protected String generatedStorage() {
    return "stored";
  }

  @Test
  void findsATableAsSqlWould() {
    // A file of SQLite is one schema.
    String schema = subject.outside().isSqlite() ? "main" : "Sales Mart";
    if (!subject.outside().isSqlite()) {
      given("create schema \"Sales Mart\"");
    }
    given("create table \"%s\".\"Order\" (id integer)".formatted(schema));
    assertThat(subject.table("\"%s\" . \"Order\"".formatted(schema)).name())
        .isEqualTo(new TableName(schema, "Order"));
    TableName sale = subject.table("sale").name();
    assertThat(subject.table(subject.syntax().table(sale)).name()).isEqualTo(sale);
    assertThat(nameOf("sale")).contains(sale);
    assertThat(nameOf("\"%s\" . \"Order\"".formatted(schema)))
        .contains(new TableName(schema, "Order"));
    assertThat(nameOf("recent")).contains(subject.table("recent").name());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nope",
        "nope.sale",
        "sale; drop table sale",
        "",
        "sale.",
        "\"sale",
        "a.b.c",
        "a.b.c.d",
        "one_note"
      })
  void findsNothingElse(String written) {
    Optional<TableShape> found =
        subject.database().read(session -> subject.dialect().catalog().find(session, written));
    assertThat(found).isEmpty();
    assertThat(nameOf(written)).isEmpty();
  }

  private Optional<TableName> nameOf(String written) {
    return subject.database().read(session -> subject.dialect().catalog().nameOf(session, written));
  }

  @Test
  void knowsColumns() {
    assertThat(subject.table("sale").columns().subList(2, 6))
        .extracting(
            TableColumn::name,
            column -> column.type().kind(),
            TableColumn::nullable,
            TableColumn::fill)
        .containsExactly(
            tuple("maker", Kind.INTEGER, true, Fill.NULL),
            tuple("Unit Price", Kind.DECIMAL, false, Fill.CONSTANT),
            tuple("note", Kind.TEXT, true, Fill.CONSTANT),
            tuple("seen", Kind.DATE, true, Fill.VARYING));
    assertThat(subject.table("measured").column("twice").fill()).isEqualTo(Fill.COMPUTED);
  }

  @Test
  void evaluatesConstantDefaults() {
    TableShape sale = subject.table("sale");
    TableColumn price = sale.column("Unit Price");
    assertThat(subject.value(subject.conversions().asText(price.constant(), price.type())))
        .isEqualTo("1.50");
    assertThat(subject.value(sale.column("note").constant())).isEqualTo("it's (new)");
  }

  @Test
  void knowsUniqueConstraintsAndIndexes() {
    assertThat(subject.table("product").primaryKey()).containsExactly("code", "maker");
    TableShape sale = subject.table("sale");
    assertThat(sale.uniqueKeys().get(0).columns()).containsExactly("id");
    assertThat(sale.uniqueKeys())
        .extracting(UniqueKey::columns)
        .containsExactlyInAnyOrder(List.of("id"), List.of("ticket", "maker"), List.of("note"));
    assertThat(sale.isUniqueOn(List.of("note"), subject.syntax())).isTrue();
    assertThat(sale.isUniqueOn(List.of("ticket"), subject.syntax())).isFalse();
  }

  @Test
  void givesChecksAsSql() {
    List<Condition> conditions = subject.table("sale").conditions();
    assertThat(conditions)
        .extracting(condition -> Set.copyOf(condition.columns()))
        .containsExactlyInAnyOrder(Set.of("Unit Price"), Set.of("corrects", "id"));
    String row =
        "(select 1 as id, 1 as corrects, 2 as %s) r"
            .formatted(subject.syntax().quote("Unit Price"));
    assertThat(conditions)
        .extracting(
            check -> subject.texts("select 'passes' from " + row + " where " + check.sql()).size())
        .containsExactlyInAnyOrder(1, 0);
  }

  @Test
  void knowsForeignKeysFromBothEnds() {
    TableShape sale = subject.table("sale");
    TableShape product = subject.table("product");
    assertThat(sale.foreignKeys())
        .extracting(
            ForeignKey::columns,
            ForeignKey::parent,
            ForeignKey::parentColumns,
            ForeignKey::cascades)
        .containsExactlyInAnyOrder(
            tuple(List.of("code", "maker"), product.name(), List.of("code", "maker"), false),
            tuple(List.of("corrects"), sale.name(), List.of("id"), false));
    assertThat(product.foreignKeys()).isEmpty();
    assertThat(product.referencedBy()).extracting(ForeignKey::child).containsExactly(sale.name());
    assertThat(sale.referencedBy()).singleElement().matches(ForeignKey::referencesItself);
  }

  @Test
  void tellsWhenRulesAreHidden() {
    assertThat(subject.table("sale").hasHiddenRules()).isFalse();
    assertThat(subject.table("measured").hasHiddenRules()).isTrue();
  }

  @Test
  void aViewCanBeReadButNotLoaded() {
    assertThat(subject.table("recent").columns())
        .extracting(TableColumn::name)
        .containsExactly("id");
    assertThat(subject.table("recent").unwritable()).contains("recent", "view");
    assertThat(subject.table("sale").unwritable()).isNull();
  }

  @Test
  void aQueryHasItsTablesTypes() {
    assertThat(describe(subject, "with s as (select * from sale) select * from s"))
        .isEqualTo(
            subject.table("sale").columns().stream()
                .map(column -> new Column(column.name(), column.type()))
                .toList());
  }

  @Test
  void anExpressionOverNullsHasRoomForTheirValues() {
    Conversions conversions = subject.conversions();
    String query =
        "select concat(%s, 'x') as a, %s + 1 as b"
            .formatted(
                conversions.nullOf(conversions.text()), conversions.nullOf(conversions.bigint()));
    assertThat(describe(subject, query))
        .extracting(column -> column.type().size())
        // In SQLite an expression has no type, and so no limit.
        .containsExactly(0, subject.outside().isSqlite() ? 0 : 64);
  }

  @Test
  void describesConversionsWithoutAWorkSchema() {
    try (Subject bare = new Subject(another())) {
      Conversions conversions = bare.conversions();
      String query =
          "select %s as a, %s as b from (select 'x' as v) q"
              .formatted(
                  conversions.convert("v", conversions.text(), bare.type("date")),
                  conversions.convert("v", conversions.text(), bare.type("json")));
      assertThat(describe(bare, query)).extracting(Column::name).containsExactly("a", "b");
      assertThat(describe(bare, query).get(0).type().kind())
          .isEqualTo(bare.outside().isSqlite() ? Kind.TEXT : Kind.DATE);
      List<TableName> tables =
          bare.database()
              .read(session -> bare.dialect().workspace().tablesStartingWith(session, ""));
      assertThat(tables).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delete from sale                  | false
          select 'commit' /* ; commit */    | false
          delete from sale; COMMIT          | true
          begin; delete from sale; commit;  | true
          """)
  void knowsWhatCommits(String statement, boolean commits) {
    assertThat(subject.dialect().catalog().commitsByItself(statement)).isEqualTo(commits);
  }

  private static List<Column> describe(Subject subject, String query) {
    return subject.database().read(session -> subject.dialect().catalog().describe(session, query));
  }
}
