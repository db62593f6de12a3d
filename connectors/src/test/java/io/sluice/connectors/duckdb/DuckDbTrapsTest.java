package io.sluice.connectors.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.conformance.Contract;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.rows.RowLoader;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only DuckDB has. */
class DuckDbTrapsTest extends Contract {

  DuckDbTrapsTest() {
    super(TestDatabase::duckdb);
  }

  @Test
  void readsItsOwnTypes() {
    given(
        "create table own (m enum('calm', 'keen'), l integer[], h uhugeint, t timestamp_ns, v varchar(3))");

    assertThat(readBack("own", "m", "keen", "Keen")).containsExactly("keen", "~");
    assertThat(readBack("own", "l", "[1,2]", "[1,x]")).containsExactly("[1, 2]", "~");
    assertThat(readBack("own", "h", "2" + "0".repeat(38), "-1"))
        .containsExactly("2" + "0".repeat(38), "~");
    assertThat(readBack("own", "t", "2024-02-29 08:30:00.123456789", "2500-01-01"))
        .containsExactly("2024-02-29 08:30:00.123456789", "~");
    assertThat(readBack("own", "v", "lengths are ignored")).containsExactly("lengths are ignored");
  }

  @Test
  void theAppenderGivesTheValuesThatACastWould() {
    List<String> moments =
        List.of("0001-01-01 00:00:00", "1582-10-10 01:02:03.4", "1969-12-31 23:59:59.999999999");
    Map.of(
            "boolean", List.of("true", "false"),
            "smallint", List.of("-32768", "32767"),
            "bigint", List.of("-9223372036854775808", "9223372036854775807"),
            "double",
                List.of("4.9e-324", "-0", "0.1", "1.7976931348623157e308", "NaN", "-Infinity"),
            "decimal(2,2)", List.of("0.00", "-0.05", "0.99"),
            "decimal(9,0)", List.of("0", "-999999999"),
            "decimal(18,3)", List.of("999999999999999.999", "-1.500"),
            "date", List.of("0001-01-01", "1582-10-10", "1969-12-31", "9999-12-31"),
            "timestamp", moments,
            "timestamptz", moments.stream().map(moment -> moment + "+00").toList())
        .forEach(
            (type, texts) -> subject.database().write(session -> compare(session, type, texts)));
  }

  private void compare(Session session, String typeName, List<String> texts) {
    SqlType type = subject.type(typeName);
    assertThat(AppendedValues.writer(type)).as(typeName).isPresent();
    session.execute("create or replace table appended (v %s, t text)".formatted(typeName));
    new RowLoader(
            session,
            new TableName("main", "appended"),
            List.of(new Column("v", type), new Column("t", DuckDbTypes.TEXT)))
        .load(sink -> texts.forEach(text -> sink.add(new String[] {text, text})));
    assertThat(
            session.list(
                "select t from appended where v::text = t::%s::text".formatted(typeName),
                row -> row.getString(1)))
        .as(typeName)
        .isEqualTo(texts);
  }

  @Test
  void aDivisionByZeroFitsNoExactNumber() {
    SqlType decimal = subject.type("decimal(9,2)");
    assertThat(
            written(
                subject.conversions().convert("(1 / 0)", subject.type("double"), decimal), decimal))
        .isEqualTo("~");
  }

  @Test
  void aSchemaMayHaveTheFilesName() {
    given("create schema warehouse.warehouse; create table warehouse.warehouse.Stock (id integer)");
    TableName name = subject.table("warehouse.STOCK").name();

    assertThat(name).isEqualTo(new TableName("warehouse", "Stock"));
    assertThat(subject.texts("select id from " + subject.syntax().table(name))).isEmpty();
  }

  @Test
  void namesHaveTheCatalogsSpelling() {
    given(
        """
        create table Team (Id integer primary key, "Full Name" text);
        create unique index one_name on team (lower("full name"), ID);
        create table player (team integer references TEAM (ID))""");
    TableShape team = subject.table("team");
    ForeignKey key = subject.table("player").foreignKeys().get(0);

    assertThat(key.parent()).isEqualTo(team.name());
    assertThat(key.parentColumns()).containsExactly("Id");
    assertThat(team.referencedBy()).containsExactly(key);
    assertThat(team.uniqueKeys().get(1).columns()).containsExactly("Full Name", "Id");
    assertThat(team.uniqueKeys().get(1).parts()).contains("\"Id\"");
  }

  @Test
  void updatesAReferencedRowWhoseListAndIndexedColumnStayTheSame() {
    given(
        """
        create table post (id integer primary key, tags text[], n integer, v integer);
        create index by_n on post (n);
        create table reply (post integer references post (id));
        insert into post values (1, ['a'], 7, 0); insert into reply values (1)""");
    TableShape post = subject.table("post");

    subject
        .database()
        .write(
            session ->
                session
                    .dialect()
                    .targetWriter()
                    .update(
                        session,
                        post,
                        List.of("id"),
                        List.of("tags", "n", "v"),
                        "select 1 as id, ['a'] as tags, 7 as n, 1 as v"));

    assertThat(rows("select v from post")).containsExactly("1");
  }

  @Test
  void fetchesNoExtensionsAndBoundsItsMemory() {
    assertThat(
            subject.texts(
                "select value from duckdb_settings() where name like 'auto%_known_extensions' or name = 'memory_limit' order by name"))
        .containsExactly("false", "false", "1.8 GiB");
  }

  @Test
  void aRelativePathStartsAtTheProject(@TempDir Path project) throws SQLException {
    new DuckDbConnector()
        .connect("jdbc:duckdb:local.duckdb;threads=1", new Properties(), project)
        .close();
    assertThat(project.resolve("local.duckdb")).exists();
  }
}
