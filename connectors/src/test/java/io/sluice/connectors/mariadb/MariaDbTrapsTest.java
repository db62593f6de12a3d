package io.sluice.connectors.mariadb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.conformance.Contract;
import io.sluice.connectors.conformance.Subject;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.database.Workspace;
import io.sluice.core.database.Workspace.Durability;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only MariaDB has. */
class MariaDbTrapsTest extends Contract {

  MariaDbTrapsTest() {
    super(TestDatabase::mariadb);
  }

  @ParameterizedTest
  @CsvSource({
    "3675, 'Create table/tablespace t failed, as disk is full', PASSING",
    "1005, 'Cannot create table t (errno: 28 \"No space left on device\")', PASSING",
    "1005, 'Cannot create table t (errno: 150)', STATEMENT"
  })
  void aFullDiskPasses(int number, String message, Failure failure) {
    assertThat(new MariaDbFailures().classify(new SQLException(message, "HY000", number)))
        .isEqualTo(failure);
  }

  @Test
  void aLoadFailsWithItsSecondConnection() {
    List<Column> columns = List.of(new Column("t", subject.conversions().text()));
    TableName table = subject.database().workTable("shared");
    String[] row = {"x".repeat(100_000)};

    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(
                        session -> {
                          subject
                              .dialect()
                              .workspace()
                              .create(session, table, columns, Durability.FAST);
                          AtomicBoolean cut = new AtomicBoolean();
                          BulkLoader cutting =
                              (writer, into, all) -> {
                                if (!writer.equals(session) && !cut.get()) {
                                  given(
                                      "kill connection " + writer.number("select connection_id()"));
                                  cut.set(true);
                                }
                                return new MariaDbBulkLoader(Product.MARIADB)
                                    .open(writer, into, all);
                              };
                          try (BulkLoader.Load load =
                              new SharedLoad(session, table, columns, cutting)) {
                            for (int rows = 0; rows < 10_000 && !cut.get(); rows++) {
                              load.add(row);
                            }
                            load.finish();
                          }
                        }))
        .isInstanceOfSatisfying(
            DatabaseException.class, e -> assertThat(e.failure()).isEqualTo(Failure.CONNECTION));
    List<TableName> left =
        subject
            .database()
            .read(session -> subject.dialect().workspace().tablesStartingWith(session, "shared"));
    assertThat(left).as("what is half filled").hasSize(1).doesNotContain(table);
  }

  @Test
  void readsItsOwnTypes() {
    given(
        """
        create table own (e enum('calm', 'it''s'), s set('a', 'b'), y year, bits bit(3), u tinyint unsigned,
          z int(5) zerofill, ts timestamp null, fixed double(4,1), c char(3), b binary(2), ip inet6, p point, f float)""");

    assertThat(readBack("own", "e", "CALM", "it's", "1", ""))
        .containsExactly("calm", "it's", "~", "~");
    assertThat(readBack("own", "s", "b,a", "", "a,c")).containsExactly("a,b", "", "~");
    assertThat(readBack("own", "y", "2024", "24", "1900")).containsExactly("2024", "~", "~");
    assertThat(readBack("own", "bits", "7", "8")).containsExactly("7", "~");
    assertThat(readBack("own", "u", "255", "256", "-1")).containsExactly("255", "~", "~");
    assertThat(readBack("own", "z", "12")).containsExactly("12");
    assertThat(readBack("own", "ts", "2024-02-29 08:30:00+02", "1969-12-31"))
        .containsExactly("2024-02-29 06:30:00+00", "~");
    assertThat(readBack("own", "fixed", "1.26", "1000")).containsExactly("1.3", "~");
    assertThat(readBack("own", "c", "a    ", "abcd")).containsExactly("a", "~");
    assertThat(readBack("own", "b", "\\x01", "\\x010203")).containsExactly("\\x0100", "~");
    assertThat(readBack("own", "ip", "::1", "here")).containsExactly("::1", "~");
    assertThat(readBack("own", "p", "POINT(1 2)", "here")).containsExactly("POINT(1 2)", "~");
    assertThat(readBack("own", "f", "16777216")).containsExactly("16777216");
  }

  @Test
  void aTextMustFitItsCharacterSetAndItsBytes() {
    given(
        "create table narrow (l varchar(9) character set latin1, u longtext character set utf8mb3, t tinytext)");

    assertThat(readBack("narrow", "l", "é€", "ж")).containsExactly("é€", "~");
    assertThat(readBack("narrow", "u", "ж", "😀")).containsExactly("ж", "~");
    assertThat(readBack("narrow", "t", "é".repeat(127), "é".repeat(128)))
        .containsExactly("é".repeat(127), "~");
    assertThat(subject.table("narrow").columns())
        .allMatch(column -> subject.conversions().arrivingAs(column.type()).holdsAnyText());
  }

  @ParameterizedTest
  @CsvSource({
    "utf8mb4_general_ci, 'É ', true",
    "utf8mb4_unicode_ci, 'E', true",
    "latin1_swedish_ci, 'E ', true",
    "utf8mb4_bin, 'e ', true",
    "utf8mb4_bin, 'E', false",
    "utf8mb4_general_nopad_ci, 'e ', false"
  })
  void keysClashAsInTheTargetButChangesAreExact(String collation, String other, boolean clashes) {
    given(
        "create or replace table named (name varchar(9) collate %s primary key); insert into named values ('e')"
            .formatted(collation));
    Conversions conversions = subject.conversions();
    SqlType type = subject.table("named").column("name").type();
    String value = converted("named", "name", other);
    String both = subject.syntax().concat(List.of("name", value, conversions.asText("name", type)));

    assertThat(matches("name = " + value)).isEqualTo(clashes);
    assertThat(
            matches(
                conversions.asKeyText("name", type) + " = " + conversions.asKeyText(value, type)))
        .isEqualTo(clashes);
    assertThat(matches(conversions.differ("name", value, type))).isTrue();
    assertThat(subject.texts("select " + both + " from named")).containsExactly("e" + other + "e");
  }

  @Test
  void aUniqueKeyMayBeOnAPrefix() {
    given("create table page (url text, site int, unique key one_url (url(3), site desc))");
    assertThat(subject.table("page").uniqueKeys())
        .containsExactly(
            new UniqueKey(
                "one_url",
                List.of("url", "site"),
                List.of("left(`url`, 3)", "`site`"),
                null,
                false));
  }

  @Test
  void aUserWithTableGrantsSeesChecksKeysAndTriggers() {
    try (TestDatabase database = another()) {
      database.execute(
          """
          create table shop (id int primary key);
          create table till (shop int, cash int check (cash >= 0), foreign key (shop) references shop (id) on delete cascade);
          create trigger closed before insert on till for each row signal sqlstate '42000' set message_text = 'Closed';
          create or replace user loader@'127.0.0.1', loader@'%', loader@localhost;
          grant select, insert, update, delete on till to loader@'127.0.0.1', loader@'%', loader@localhost""");
      Properties credentials = new Properties();
      credentials.setProperty("user", "loader");
      try (Subject limited = new Subject(database, credentials)) {
        TableShape till = limited.table("till");

        assertThat(till.conditions()).extracting(Condition::sql).containsExactly("`cash` >= 0");
        assertThat(till.foreignKeys()).singleElement().matches(ForeignKey::cascades);
        assertThat(till.hasHiddenRules()).isTrue();
        assertThat(limited.refusal("insert into till values (null, 1)").failure())
            .isEqualTo(Failure.ROW);
      }
    }
  }

  @Test
  void aTableWithoutTransactionsIsRefused() {
    given("create table old (id int) engine = MyISAM");
    assertThat(subject.table("old").unwritable()).contains("MyISAM", "engine = InnoDB");
  }

  @Test
  void aLockTimeoutUndoesTheWholeTransaction() throws SQLException {
    given("create table busy (id int primary key); insert into busy values (1)");
    try (Connection other = subject.outside().connect();
        Statement statement = other.createStatement()) {
      statement.execute("begin; delete from busy where id = 1");

      DatabaseException refusal =
          subject.refusal(
              "insert into busy values (2); set statement innodb_lock_wait_timeout = 0 for delete from busy where id = 1");

      assertThat(refusal.failure()).isEqualTo(Failure.PASSING);
    }
    assertThat(rows("select id from busy")).containsExactly("1");
  }

  @Test
  void analyzingCommitsNothing() {
    TableName table = subject.database().workTable("analyzed");
    Workspace workspace = subject.dialect().workspace();
    subject
        .database()
        .trial(
            new Cancellation(),
            session -> {
              workspace.createAs(session, table, "select 1 as n", Durability.FAST);
              workspace.analyze(session, table);
              return true;
            });
    assertThat(rows("select n from sluice.analyzed")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "truncate t, true",
    "create table t (n int), true",
    "call p(), true",
    "create temporary table t (n int), false"
  })
  void ddlCommits(String statement, boolean commits) {
    assertThat(subject.dialect().catalog().commitsByItself(statement)).isEqualTo(commits);
  }

  @Test
  void aSequenceCanFallBehind() {
    given(
        "create sequence tickets nocache; create table ticket (id int default nextval(tickets)); insert into ticket values (5)");
    TableShape ticket = subject.table("ticket");
    boolean behind =
        subject
            .database()
            .read(
                session ->
                    session.dialect().targetWriter().sequenceIsBehind(session, ticket, "id"));
    assertThat(behind).isTrue();
  }

  private boolean matches(String condition) {
    return !subject.texts("select 1 from named where " + condition).isEmpty();
  }
}
