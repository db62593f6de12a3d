package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Definitions;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Targets that a step makes, and lets grow. */
abstract class FirstLoadContract extends LoadCase {
  private static final String CREATE = FILE_TO_T + ", create: true";
  private static final String SHOP =
      """
      create table Artist (ArtistId integer primary key, Name text not null unique);
      create table Album (AlbumId integer primary key, ArtistId integer not null references Artist, Price numeric(10,2));
      create table Employee (EmployeeId integer primary key, ReportsTo integer references Employee, Hired date);
      create table "Order" (AlbumId integer references Album, EmployeeId integer references Employee, primary key (AlbumId, EmployeeId));
      create table scratch (x text);
      insert into Artist values (1, 'Ada');
      insert into Album values (10, 1, 9.99);
      insert into Employee values (1, 2, '2024-03-01'), (2, null, null);
      insert into "Order" values (10, 1)""";

  @Test
  void takesTypesFromAllRowsAndChangesNoValue() {
    sluice.step(CREATE + ", key: [code], strategy: incremental_update");
    sluice.csv(
        "Code;Zip;Phone;Balance;Since;Flag;Remark;SeenAt;Paid;Group;Qty;Big",
        "a;01067;+4935112;1.234,50;31.03.2024;0;;2024-03-01 08:00:00.25;true;x;1;1",
        "b;80331;+498912;-0,10;01.04.2024;1;;2024-03-02;FALSE;y;2;2",
        "c;80331;+498912;7;01.04.2024;1;;2024-03-02;false;y;n/a;123456789012345678901234567890");

    assertStep(sluice.dryRun(), "success read=3 inserted=3");
    assertThat(table("t")).isEmpty();
    assertStep(sluice.run(), "success read=3 inserted=3");

    assertThat(notes())
        .contains(
            "'qty' is text: integer, but for 1 row (first on line 4)",
            "'group' is a reserved word");
    assertThat(kinds("t"))
        .isEqualTo(
            "code TEXT, zip TEXT, phone TEXT, balance DECIMAL, since DATE, flag INTEGER, remark TEXT, seen_at TIMESTAMP, paid BOOLEAN, group TEXT, qty TEXT, big DECIMAL");
    assertThat(table("t").orElseThrow().primaryKey()).containsExactly("code");
    assertRows(
        "select zip, phone, since from t where balance = 1234.5", "01067|+4935112|2024-03-31");
    assertRows("select big from t where code = 'c'", "123456789012345678901234567890");
    assertStep(sluice.run(), "success read=3 unchanged=3");
  }

  @Test
  void badInputMakesNoTable() {
    sluice.step(CREATE);
    sluice.csv("Unit Price,unit-price", "1,2");
    assertThatThrownBy(sluice::run)
        .hasMessageContaining("'Unit Price' and 'unit-price' would both be the column unit_price");
    sluice.csv("id," + "x".repeat(64), "1,2");
    assertThatThrownBy(sluice::run).hasMessageContaining("too long for a column");
    sluice.write("a.csv", "");
    assertThat(sluice.run().message()).contains("a.csv");
    sluice.csv("id,n");
    assertThat(sluice.run().message()).contains("no sound rows");
    sluice.csv("1,Ada", "2,Bo");
    assertThat(sluice.run().message()).contains("seems to have no header");
    sluice.csv("Details,,Values,", "id,city,net,tax", "1,Bonn,2,3");
    assertThat(sluice.run().message()).contains("names only 2 of its 4 columns", "'skip'");

    sluice.csv("id,qty", "1,2");
    sluice.step("source: {file: a.csv}, target: select, create: true");
    assertThatThrownBy(sluice::run).hasMessageContaining("'select' is a reserved word");
    sluice.step(CREATE + ", key: [idd]");
    assertThatThrownBy(sluice::run).hasMessageContaining("Did you mean 'id'");
    sluice.step(CREATE + ", filter: nothing = 1");
    assertThat(sluice.run().message()).contains("nothing");
    assertThat(table("t")).isEmpty();
  }

  @Test
  void growsWithItsSourceAndKeepsAllElse() {
    sql(
        "create table t (id int primary key, code varchar(2) default 'z' not null, n int)",
        "insert into t values (1, 'a', 1)");
    sluice.csv("id,code,n,Ship Date", "2,abcde,5000000000,2024-03-01", "3,b,oops,2024-03-02");
    sluice.step(UPSERT + ", evolve: true");

    assertStep(sluice.dryRun(), "warning read=2 inserted=1 rejected=1");
    assertThat(kinds("t")).doesNotContain("ship_date");
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");

    assertRows("select * from t order by id", "1|a|1|~", "2|abcde|5000000000|2024-03-01");
    assertErrors("3,b,oops,2024-03-02 type");
    TableColumn code = table("t").orElseThrow().column("code");
    assertThat(code.nullable()).isFalse();
    assertThat(code.constant()).contains("z");

    sluice.csv("id,code,number,Ship Date", "4,a,1,2024-03-01");
    assertThat(sluice.run().message()).contains("If a column was renamed");
    sluice.step(UPSERT);
    sluice.csv("id,code,n,Ship Date,extra", "4,a,1,2024-03-01,x");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertThat(notes()).contains("no column for the source's 'extra'");
    assertThat(kinds("t")).doesNotContain("extra", "number");
  }

  @Test
  void aFileWithoutRowsOrAboutSomethingElseAddsNoColumn() {
    sql("create table t (id int)");
    sluice.step(FILE_TO_T + ", evolve: true");
    sluice.csv("city,zip", "Bonn,1");
    assertThat(sluice.run().message()).contains("has the name of a column of the source");
    sluice.csv("id,day");
    sluice.run();
    assertThat(kinds("t")).isEqualTo("id INTEGER");
  }

  @Test
  void aJobThatDiesAfterAChangeGoesOnFromThere() {
    sluice.step(CREATE + ", evolve: true");
    sluice.csv("id", "1");
    dieAt("witness");
    assertThatThrownBy(sluice::run).hasMessage("died");
    assertThat(table("t")).isPresent();
    assertStep(sluice.resume(), "success read=1 inserted=1");
    assertThat(notes()).contains("Created");

    sluice.csv("id,a,b", "2,3,x");
    dieAt("add column " + sluice.project().database("dw").dialect().syntax().quote("b"));
    assertThatThrownBy(sluice::run).hasMessage("died");
    assertStep(sluice.resume(), "success read=1 inserted=1");
    assertRows("select * from t order by id", "1|~|~", "2|3|x");
    assertThat(notes()).contains("Added the column a", "Added the column b");
  }

  @Test
  void aMalformedRowsCodeCountsAndItsStrayValuesDoNot() {
    sluice.step(CREATE);
    sluice.csv(
        "id,zip,n,day", "1,80331,1,2024-03-01", "2,01067,2,3,2024-03-02", "3,10115,3,2024-03-03");
    assertStep(sluice.run(), "warning read=3 inserted=2 rejected=1");
    assertThat(kinds("t")).isEqualTo("id INTEGER, zip TEXT, n INTEGER, day DATE");
  }

  @Test
  void laterDecimalsAreNotRounded() {
    sluice.step(CREATE + ", evolve: true");
    sluice.csv("id,price", "1,1.5");
    sluice.run();
    sluice.csv("id,price", "2,0.0625");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select id from t where price in (1.5, 0.0625) order by id", "1", "2");
  }

  @Test
  void aColumnMayBeNamedLikeOneThatTheDatabaseHides() {
    sluice.step(CREATE + ", evolve: true");
    sluice.csv("xmin,rowid", "1,7");
    sluice.run();
    sluice.csv("xmin,rowid,xmax", "2,7,3");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select * from t order by 1", "1|7|~", "2|7|3");
  }

  @Test
  void aLaterCodeIsNotMadeANumberUnlessTypesSaysSo() {
    sluice.step(CREATE + ", evolve: true");
    sluice.csv("id,zip", "1,80331");
    sluice.run();
    sluice.csv("id,zip", "2,01067", "3,+49", "4,0");
    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertStep(sluice.replay(), "warning recycled=2 rejected=2");
    assertThat(sluice.errors()).allMatch(row -> row.why().contains("would lose its start"));

    sluice.step(
        "source: {file: a.csv, types: {zip: bigint}}, target: t, create: true, evolve: true");
    sluice.replay();
    assertRows("select zip from t order by id", "80331", "1067", "49", "0");
  }

  @Test
  void makesAHistoryAndTheTargetOfAFlowThatLaterStepsRead() {
    sluice.csv("id,city,changed,qty", "1,Bonn,2024-01-01,2", "1,Lyon,2024-02-01,3");
    sluice.write("b.csv", "id,zip\n1,007\n");
    sluice.define(
        """
        flow:
          people: {file: b.csv}
        steps:
          - {name: people, source: {flow: people}, target: p, create: true, key: [id]}
          - name: versions
            source: {file: a.csv, types: {qty: integer}}
            lookups: {person: {table: p, match: {id: id}}}
            columns: {post_code: person.zip, town: city}
            target: t
            create: true
            strategy: history
            key: [id]
            history: {at: changed, from: valid_from, to: valid_to, current: is_current}
        """);

    assertStep(sluice.dryRun(), "success read=2 inserted=1 updated=1");
    assertThat(table("p")).isEmpty();
    assertStep(sluice.run(), "success read=2 inserted=1 updated=1");

    assertThat(kinds("p")).isEqualTo("id INTEGER, zip TEXT");
    assertRows(
        "select town, post_code, valid_from, valid_to from t order by valid_from",
        "Bonn|007|2024-01-01|2024-02-01",
        "Lyon|007|2024-02-01|~");
  }

  @Test
  void aTableThatIsMadeAnewGetsTheRowsOfFilesThatWereLoadedOnce() {
    sluice.step(
        "source: {file: a.csv, once: true}, target: t, create: true, key: [id], strategy: incremental_update");
    sluice.csv("id", "1");
    assertStep(sluice.run(), "success read=1 inserted=1");
    sql("drop table t");
    assertThat(sluice.run().message()).contains("--full");
    assertStep(
        sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, true, null)).get(0),
        "success read=1 inserted=1");
  }

  @Test
  void copiesASchemaWithItsKeysAndARunKeepsItsTables() {
    try (TestDatabase shop = TestDatabase.sqlite();
        LoadFixture copy =
            new LoadFixture(database, folder.resolve("copy"), "shop: " + shop.connectionYaml())) {
      Stream.of(SHOP.split(";")).forEach(shop::execute);
      copy.define(
          """
          steps:
            - each: {tables: shop, except: [Scratch]}
              name: "{each}"
              source: {connection: shop, table: "{each.table}"}
              target: "{each}"
              create: {keys: true}
              strategy: incremental_update
          """);
      assertThat(copy.run(LoadFixture.request(RunRequest.Mode.DRY_RUN)))
          .extracting(StepResult::status)
          .containsOnly(Status.SUCCESS);
      assertThat(table("artist")).isEmpty();

      copy.before(
          Phase.APPLY,
          () -> {
            shop.execute("create table Aardvark (id integer primary key)");
            assertThat(copy.project().folder().relisted("m").steps()).hasSize(5);
          });
      List<StepResult> results = copy.run(LoadFixture.request(RunRequest.Mode.RUN));

      assertThat(results)
          .extracting(StepResult::name)
          .containsExactly("artist", "album", "employee", "order");
      assertThat(results).extracting(StepResult::status).containsOnly(Status.SUCCESS);
      assertRows("select name, price from album join artist using (artist_id)", "Ada|9.99");
      assertThat(table("artist").orElseThrow().uniqueKeys())
          .extracting(TableShape.UniqueKey::columns)
          .containsExactly(List.of("artist_id"), List.of("name"));
      assertThat(table("employee").orElseThrow().foreignKeys())
          .singleElement()
          .matches(TableShape.ForeignKey::referencesItself);
      TableShape order = table("\"order\"").orElseThrow();
      assertThat(order.primaryKey()).containsExactly("album_id", "employee_id");
      assertThat(order.foreignKeys())
          .extracting(key -> key.parent().name())
          .containsExactlyInAnyOrder("album", "employee");
      assertThat(table("album").orElseThrow().column("artist_id").nullable()).isFalse();
    }
    Definitions definitions = sluice.project().database("dw").dialect().definitions().orElseThrow();
    List<TableName> listed =
        sluice.project().database("dw").read(session -> definitions.tablesIn(session, null));
    assertThat(listed)
        .extracting(TableName::name)
        .containsExactly("album", "artist", "employee", "order");
  }

  @Test
  void arithmeticOnAColumnWithoutATypeNamesTypes() {
    sql("create table t (id int, n int)");
    sluice.csv("id,qty", "1,12abc");
    sluice.step(FILE_TO_T + ", columns: {n: qty + 1}");
    assertThatThrownBy(sluice::run)
        .hasMessageContaining("Give 'qty' a type under the source's 'types'");
    sluice.define(
        """
        flow: {a: {file: a.csv}, b: {from: a, expression: {n: "coalesce(qty, '0') * 2"}}}
        steps: [{name: s, source: {flow: b}, target: t}]
        """);
    assertThatThrownBy(sluice::run)
        .hasMessageContaining("Give 'qty' a type under the source's 'types'");
  }

  /** Ends the job just after the next statement that has this text. */
  private void dieAt(String text) {
    AtomicBoolean alive = new AtomicBoolean(true);
    sluice
        .project()
        .database("dw")
        .observe(
            sql -> {
              if (sql.contains(text) && alive.getAndSet(false)) {
                throw new IllegalStateException("died");
              }
            });
  }

  private Optional<TableShape> table(String name) {
    return sluice
        .project()
        .database("dw")
        .read(session -> session.dialect().catalog().find(session, name));
  }

  private String kinds(String name) {
    return table(name).orElseThrow().columns().stream()
        .map(column -> column.name() + " " + column.type().kind())
        .collect(Collectors.joining(", "));
  }

  private String notes() {
    return sluice
        .project()
        .database("dw")
        .read(session -> new StepNotes(session, sluice.runId()).byStep())
        .toString();
  }
}
