package io.sluice.connectors.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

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
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.TableShape.Condition;
import io.sluice.core.database.TableShape.ForeignKey;
import io.sluice.core.database.TableShape.UniqueKey;
import io.sluice.core.database.TargetWriter;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.rows.SparseLoad;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What only PostgreSQL has. */
class PostgresTrapsTest extends Contract {

  PostgresTrapsTest() {
    super(TestDatabase::postgresql);
  }

  @Test
  void goesOnWhenItsFirstConnectionDiesUnused() {
    try (Subject unused = new Subject(another())) {
      assertThat(
              unused
                  .outside()
                  .rows(
                      """
                      select pg_terminate_backend(pid, 30000) from pg_stat_activity
                      where datname = current_database() and application_name = 'sluice'"""))
          .containsExactly("true");

      assertThat(unused.value("'alive'")).isEqualTo("alive");
    }
  }

  /** A server may cut off a transaction that idles, as this one would while its source is slow. */
  @Test
  void stagingIsBusyWhileItWaitsForRows() {
    List<Column> columns =
        List.of(
            new Column("a", subject.conversions().text()),
            new Column("b", subject.conversions().text()));
    TableName table = subject.database().workTable("slow");
    String states =
        "select state from pg_stat_activity where datname = current_database() and application_name = 'sluice' and xact_start is not null";

    subject
        .database()
        .write(
            session -> {
              try (SparseLoad load =
                  new SparseLoad(
                      session, table, Durability.FAST, columns, columns.get(1)::equals)) {
                assertThat(subject.outside().rows(states)).containsExactly("active");
                load.add(new String[] {"first", "late"});
                assertThat(subject.outside().rows(states)).containsExactly("active");
                load.finish();
              }
            });
  }

  @Test
  void aDomainIsItsBaseTypeWithTheTablesChecks() {
    given(
        """
        create domain code as varchar(3) not null default 'x' constraint not_value check (value <> 'VALUE');
        create domain upper_code as code constraint is_upper check (value = upper(value));
        create table coded ("The Code" upper_code)""");
    TableShape table = subject.table("coded");
    TableColumn column = table.column("The Code");

    assertThat(column.type()).isEqualTo(subject.type("varchar(3)"));
    assertThat(column.nullable()).isFalse();
    assertThat(subject.value(column.constant())).isEqualTo("x");
    assertThat(table.conditions())
        .extracting(
            Condition::name,
            check ->
                subject.texts("select " + check.sql() + " from (select 'a' as \"The Code\") r"))
        .containsExactly(tuple("not_value", List.of("t")), tuple("is_upper", List.of("f")));
  }

  @Test
  void readsItsOwnTypesWithoutCuttingThem() {
    given(
        """
        create type mood as enum ('calm', 'keen');
        create table own (m mood, j jsonb, codes varchar(3)[], b bit(3), i interval, c char(3), n numeric(3,-2), d date)""");

    assertThat(readBack("own", "m", "keen", "Keen")).containsExactly("keen", "~");
    assertThat(readBack("own", "j", "{\"a\":1}", "{", "[".repeat(100_000)))
        .containsExactly("{\"a\": 1}", "~", "~");
    assertThat(readBack("own", "codes", "{abc}", "{abcd}", "abc"))
        .containsExactly("{abc}", "~", "~");
    assertThat(readBack("own", "b", "101", "1010")).containsExactly("101", "~");
    assertThat(readBack("own", "i", "36 hours", "soon")).containsExactly("36:00:00", "~");
    assertThat(readBack("own", "c", "a    ", "abcd")).containsExactly("a", "~");
    assertThat(readBack("own", "n", "12345", "99950")).containsExactly("12300", "~");
    assertThat(readBack("own", "d", "5 Jan 2024", "2024/1/5", "20240105", "infinity", "5 Jan 24"))
        .containsExactly("2024-01-05", "2024-01-05", "2024-01-05", "infinity", "~");
  }

  @Test
  void commonConversionsCatchNoExceptions() {
    Conversions conversions = subject.conversions();
    for (String type :
        List.of("integer", "decimal(9,2)", "real", "varchar(3)", "boolean", "uuid")) {
      assertThat(conversions.convert("v", conversions.text(), subject.type(type)))
          .doesNotContain("valid");
    }
  }

  @Test
  void describesEveryKindOfUniqueIndex() {
    given(
        """
        create table member (id int, email text, active boolean, card int, note text, unique nulls not distinct (card) include (note));
        create unique index one_email on member (lower(email), id desc) where active""");

    assertThat(subject.table("member").uniqueKeys())
        .containsExactly(
            new UniqueKey("member_card_note_key", List.of("card"), List.of("\"card\""), null, true),
            new UniqueKey(
                "one_email",
                List.of("id", "email", "active"),
                List.of("lower(email)", "\"id\""),
                "active",
                false));
  }

  @Test
  void keysClashAsTheColumnsCollationSays() {
    given(
        """
        create collation any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        create table login (name varchar(9) collate any_case primary key)""");
    SqlType type = subject.table("login").column("name").type();
    Conversions conversions = subject.conversions();
    String lower = converted("login", "name", "ann");
    String upper = converted("login", "name", "ANN");

    assertThat(subject.holds(lower + " = " + upper)).isTrue();
    assertThat(subject.holds(conversions.differ(lower, upper, type))).isTrue();
    assertThat(subject.value(conversions.asKeyText(lower, type)))
        .isEqualTo(subject.value(conversions.asKeyText(upper, type)))
        .isNotEqualTo(subject.value(conversions.asKeyText(converted("login", "name", "bo"), type)));
  }

  @Test
  void constraintsThatAreNotValidStillBindNewRows() {
    given(
        """
        create table city (id int primary key);
        create table street (city int);
        alter table street add check (city > 0) not valid, add foreign key (city) references city not valid""");
    TableShape street = subject.table("street");

    assertThat(street.conditions()).hasSize(1);
    assertThat(street.foreignKeys()).hasSize(1);
    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(
                        session -> {
                          Runnable restore =
                              session.dialect().targetWriter().suspendForeignKeys(session, street);
                          session.execute("insert into street values (1)");
                          restore.run();
                        }))
        .hasMessageContaining("street_city_fkey");
  }

  @Test
  void bulkKeepsEveryDetailOfAForeignKey() {
    given(
        """
        create table shop (id int primary key);
        create table till (id int primary key, shop int, main int references till deferrable initially deferred,
          constraint "Its Shop" foreign key (shop) references shop on delete cascade deferrable initially deferred);
        comment on constraint "Its Shop" on till is 'It''s needed'""");
    String keys =
        "select conname, pg_get_constraintdef(oid), obj_description(oid) from pg_constraint where conrelid = 'till'::regclass and contype = 'f' order by 1";
    List<String> before = rows(keys);
    TableShape till = subject.table("till");

    subject
        .database()
        .write(
            session -> {
              Runnable restore = session.dialect().targetWriter().suspendForeignKeys(session, till);
              assertThat(session.list(keys, row -> row.getString(1)))
                  .containsExactly("till_main_fkey");
              session.execute("insert into till values (1, null, 1)");
              restore.run();
            });

    assertThat(rows(keys)).isEqualTo(before);
    assertThat(subject.table("shop").referencedBy()).singleElement().matches(ForeignKey::cascades);
  }

  @Test
  void aDeferredForeignKeyCanBeCheckedBeforeTheCommit() {
    given(
        "create table node (id int primary key, next int references node deferrable initially deferred)");
    TargetWriter writer = subject.dialect().targetWriter();

    subject
        .database()
        .trial(
            new Cancellation(),
            session -> {
              writer.checkDeferredConstraints(session);
              session.execute("insert into node values (1, 2)");
              return assertThatThrownBy(() -> writer.checkDeferredConstraints(session))
                  .hasMessageContaining("node_next_fkey");
            });
  }

  @Test
  void aPartitionedTableHasEachForeignKeyOnce() {
    given(
        """
        create table region (id int primary key) partition by hash (id);
        create table region_0 partition of region for values with (modulus 2, remainder 0);
        create table region_1 partition of region for values with (modulus 2, remainder 1);
        create table sale (id int, region int references region) partition by range (id);
        create table sale_low partition of sale for values from (0) to (10)""");
    TableShape sale = subject.table("SALE");

    assertThat(sale.unwritable()).isNull();
    assertThat(sale.hasHiddenRules()).isTrue();
    assertThat(sale.foreignKeys()).extracting(key -> key.parent().name()).containsExactly("region");
    assertThat(subject.table("sale_low").foreignKeys())
        .extracting(key -> key.parent().name())
        .containsExactly("region");
    assertThat(subject.table("region").referencedBy())
        .extracting(key -> key.child().name())
        .containsExactly("sale");
    assertThat(subject.refusal("insert into sale values (11)").failure()).isEqualTo(Failure.ROW);
  }

  @Test
  void aTriggerRefusesRowsWhateverItsErrorCode() {
    given(
        """
        create table guarded (id serial);
        create function refuse() returns trigger language plpgsql as $$ begin
          raise 'Not today' using errcode = 'insufficient_privilege', detail = 'It is Sunday';
        end $$;
        create trigger refuse before insert on guarded for each row execute function refuse()""");
    DatabaseException refusal = subject.refusal("insert into guarded values (1)");

    assertThat(subject.table("guarded").hasHiddenRules()).isTrue();
    assertThat(subject.table("guarded").column("id").fill()).isEqualTo(Fill.IDENTITY);
    assertThat(refusal.failure()).isEqualTo(Failure.ROW);
    assertThat(refusal).hasMessage("Not today: It is Sunday");
  }

  @Test
  void someStatementsTellOnlyWhenTried() {
    given(
        "create table indexed (id int); create procedure commits() language plpgsql as 'begin commit; end'");
    for (String statement :
        List.of("create index concurrently on indexed (id)", "call commits()")) {
      assertThat(subject.refusal(statement).failure()).isEqualTo(Failure.NEEDS_OWN_TRANSACTION);
    }
  }

  @Test
  void longNamesAreCutAsSqlCutsThem() {
    String name = "é".repeat(40);
    given("create table " + name + " (id int)");

    assertThat(subject.table(name).name().name()).isEqualTo("é".repeat(31));
    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(
                        session ->
                            session
                                .dialect()
                                .workspace()
                                .createAs(
                                    session,
                                    subject.database().workTable(name),
                                    "select 1",
                                    Durability.FAST)))
        .hasMessageContaining("would cut");
  }

  @Test
  void aNewScratchTableIsUnloggedAndLoadedFrozen() {
    TableName table = subject.database().workTable("frozen");
    List<Column> columns = List.of(new Column("n", subject.conversions().bigint()));
    subject
        .database()
        .write(
            session -> {
              session.dialect().workspace().create(session, table, columns, Durability.FAST);
              session.number("select 1");
              try (BulkLoader.Load load =
                  session.dialect().bulkLoader().open(session, table, columns)) {
                load.add(new String[] {"1"});
                load.finish();
              }
              session.dialect().workspace().analyze(session, table);
            });

    assertThat(rows("select relpersistence, relallvisible from pg_class where relname = 'frozen'"))
        .containsExactly("u|1");
  }
}
