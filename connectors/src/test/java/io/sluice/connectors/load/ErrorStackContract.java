package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What becomes of open rows: recycling, superseding, fixes and semantic keys. */
abstract class ErrorStackContract extends LoadCase {
  private static final String SMALL = "create table t (id int primary key, n int check (n < 10))";

  @Test
  void aRecycledRowRepeatsItsConversionsLookupsAndExpressions() {
    sql(
        "create table p (id int primary key, code varchar(9) unique)",
        "create table t (id int primary key, p int not null, amount decimal(8,2), day date)");
    sluice.csv("id;code;qty;price;day", "2;ink;3;1.234,50;31.03.2024");
    sluice.step(
        """
        source: {file: a.csv, types: {qty: integer, price: 'decimal(6,2)'}}, target: t, errors: {recycle: true},
        lookups: {p: {table: p, match: {code: code}}}, columns: {p: p.id, amount: qty * price}""");
    assertStep(sluice.run(), "warning read=1 rejected=1");

    sql("insert into p values (20, 'ink')");
    sluice.csv("day,price,qty,code,id,extra", "2024-01-02,1.50,1,ink,3,x");
    assertStep(sluice.run(), "success read=1 recycled=1 inserted=2");
    assertRows("select * from t order by id", "2|20|3703.50|2024-03-31", "3|20|1.50|2024-01-02");
    assertErrors();
  }

  @Test
  void aFilterFindsAndCountsExactlyItsRowsWhoeverWroteThem() {
    List<String> notes =
        List.of(
            "tea",
            "Tea",
            "tea ",
            "null",
            "%",
            "a/b\\",
            "茶\ud83c\udf75\u2028",
            "\u001f\u007f\t\n",
            "\",\"n\":\"77");
    sql(SMALL);
    sluice.step(FILE_TO_T);
    List<String> lines = new ArrayList<>(List.of("id,n,note"));
    notes.forEach(
        note ->
            lines.add(
                "%d,%d,\"%s\""
                    .formatted(lines.size(), 100 + lines.size(), note.replace("\"", "\"\""))));
    lines.add("20,tea,");
    sluice.csv(lines.toArray(String[]::new));
    sluice.run();
    Runnable eachFindsOneRow =
        () -> {
          notes.forEach(note -> assertSelects("note", note, 1));
          assertSelects("note", "", 1);
          assertSelects("n", "77", 0);
          assertSelects("ID", "2", 1);
        };
    eachFindsOneRow.run();

    // A run writes a row's JSON in SQL, and an edit in Java.
    sluice.editor().fix(Selection.OPEN, Map.of("n", "88"), false);
    eachFindsOneRow.run();

    sluice.csv("Note,id,n", "tea,30,88");
    sluice.run();
    assertSelects("note", "tea", 2);
    assertSelects("id", "30", 1);
    sluice.editor().fix(Selection.OPEN, Map.of("n", ""), false);
    assertSelects("n", "", notes.size() + 2);
    assertSelects("note", "", 1);
  }

  @Test
  void onlyARowThatGetsItsValuesBackCeasesToBeEdited() {
    sql(SMALL);
    sluice.step(FILE_TO_T);
    sluice.csv("id,n", "1,77", "2,88", "3,77");
    sluice.run();
    sluice.editor().fix(Selection.OPEN, Map.of("n", "1"), false);
    sluice.editor().fix(Selection.OPEN, Map.of("n", "77"), false);

    assertThat(sluice.errors()).extracting(ErrorRow::edited).containsExactly(false, true, false);
  }

  private void assertSelects(String column, String value, int rows) {
    Selection selection =
        new Selection(
            Selection.OPEN_STATES, List.of(), null, null, null, null, Map.of(column, value));
    assertThat(sluice.errors(selection)).as(value).hasSize(rows);
    assertThat(new ErrorReader(sluice.project()).count(sluice.mapping(), selection).rows())
        .as(value)
        .isEqualTo(rows);
  }

  @Test
  void aFixThatDoesNotFitTheSourcesTypeIsRejectedAgain() {
    sql(SMALL, "create table src (id int, n int)", "insert into src values (1, 77)");
    sluice.step("source: {table: src}, target: t");
    sluice.run();
    sluice.fix("id=1", "n=seven");
    assertStep(sluice.replay(), "warning recycled=1 rejected=1");
    assertErrors("1,seven type");

    sluice.fix("id=1", "n=7");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
  }

  @Test
  void aReplayNeedsNoSourceAndKeepsColumnsThatItHasLost() throws IOException {
    sql("create table t (id int primary key, n int check (n < 10), note varchar(9))");
    sluice.step(FILE_TO_T);
    sluice.csv("id,n,note", "1,77,kept");
    sluice.run();
    sluice.csv("id,n", "2,2");
    sluice.run();
    Files.delete(folder.resolve("a.csv"));

    sluice.fix("id=1", "n=7");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertRows("select * from t order by id", "1|7|kept", "2|2|~");
  }

  @Test
  void aMalformedRowStaysRejectedUntilItIsFixed() {
    sql(SMALL);
    sluice.csv("id,n", "1,2,3", "4,5");
    sluice.step(FILE_TO_T);
    sluice.run();
    assertStep(sluice.replay(), "warning recycled=1 rejected=1");

    sluice.fix("id=1", "n=3");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
  }

  @Test
  void aNewRowSupersedesAnOpenOneUnlessItIsFiltered() {
    sql(SMALL, "insert into t values (1, 1)");
    sluice.step(
        "source: {file: a.csv, types: {n: integer}}, target: t, strategy: incremental_update, filter: n <> 0");
    sluice.csv("id,n", "1,11", "2,22", "3,33", "x,1", ",44");
    sluice.run();

    sluice.csv("id,n", "01,1", "2,23", "3,0", "x,2", ",45");
    assertStep(sluice.run(), "warning read=5 filtered=1 unchanged=1 rejected=3");
    assertErrors(
        "3,33 check", "~,44 check+not_null", "2,23 check", "x,2 type", "~,45 check+not_null");
  }

  @Test
  void theSameExtractNeitherPilesUpCopiesNorUndoesAFix() {
    sql(SMALL);
    sluice.step(UPSERT + ", errors: {recycle: true}");
    sluice.csv("id,n", "1,77", "2,88", "3,1", "3,1", ",1");
    sluice.run();
    List<Long> ids = sluice.errors().stream().map(ErrorRow::id).toList();
    assertStep(sluice.run(), "warning read=5 recycled=5 rejected=5 superseded=5");
    assertThat(sluice.errors().stream().map(ErrorRow::id)).containsExactlyElementsOf(ids);

    sluice.fix("n=77", "id=7", "n=7");
    assertThat(sluice.run().message()).contains("fix");
    assertStep(sluice.run(), "warning read=5 recycled=4 unchanged=1 rejected=4 superseded=4");
    assertRows("select * from t", "7|7");
  }

  @Test
  void aFixedKeyIsSupersededByANewerRowWithThatKey() {
    sql(SMALL);
    sluice.step(UPSERT);
    sluice.csv("id,n", "five,1");
    sluice.run();
    sluice.fix("id=five", "id=5");
    sluice.csv("id,n", "5,2");
    sluice.run();

    assertStep(sluice.replay(), "success");
    assertRows("select * from t", "5|2");
  }

  @Test
  void openRowsFollowAChangeOfTheKey() {
    sql("create table t (id int, code int, n int check (n < 10))");
    sluice.step(UPSERT + ", key: [id]");
    sluice.csv("id,code,n", "1,10,77", "2,20,77");
    sluice.run();

    sluice.step(UPSERT + ", key: [code]");
    sluice.csv("id,code,n", "2,10,1");
    sluice.run();
    assertErrors("2,20,77 check");
  }

  @Test
  void aFullExtractSupersedesWhatItDoesNotBringAgain() {
    sql("create table t (n int check (n < 10))");
    sluice.step(FILE_TO_T + ", clear_target: true, errors: {max: 2}");
    sluice.csv("n", "1", "77", "88");
    sluice.run();
    long id = sluice.errors().get(1).id();

    sluice.csv("n", "88", "2");
    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1 cleared=1");
    assertThat(sluice.errors())
        .singleElement()
        .satisfies(row -> assertThat(List.of(row.id(), row.line())).containsExactly(id, 2L));
  }

  @Test
  void aSemanticKeyHoldsLaterRowsWithinAndAcrossRuns() {
    sql("create table t (shop int, day int, n int check (n < 10), primary key (shop, day))");
    sluice.step(UPSERT + ", errors: {semantic_key: [shop]}");
    sluice.csv("shop,day,n", "1,1,1", "1,1,2", "1,2,77", "2,1,2", "1,3,3");
    assertStep(sluice.run(), "warning read=5 inserted=2 rejected=1 held=1 superseded=1");
    sluice.csv("shop,day,n", "01,2,4", "2,1,5");
    assertStep(sluice.run(), "warning read=2 updated=1 held=1");
    assertErrors("1,2,77 check", "1,3,3 held", "01,2,4 held");

    sluice.discard("n=77");
    assertStep(sluice.replay(), "success recycled=2 inserted=2");
    assertRows("select * from t order by shop, day", "1|1|2", "1|2|4", "1|3|3", "2|1|5");
  }

  @Test
  void aBadRowStopsItsLineUnderFailFastToo() {
    sql(SMALL);
    sluice.step(UPSERT + ", errors: {policy: fail_fast, semantic_key: auto}");
    sluice.csv("id,n", "1,77", "1,1");

    assertStep(sluice.run(), "error read=2 rejected=1 held=1");
    assertRows("select * from t");
  }

  @Test
  void aRowHeldBehindAClashWithTheTargetClashesWithNoOther() {
    sql("create table t (id int primary key, code int unique)", "insert into t values (9, 5)");
    sluice.step(UPSERT + ", delete_when: \"op = 'D'\", errors: {semantic_key: auto}");
    sluice.csv("id,code,op", "1,5,U", "1,7,U", "3,7,U");

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=1 held=1");
    assertRows("select * from t order by id", "3|7", "9|5");
  }

  @Test
  void aDiscardWithdrawsTheRowsFix() {
    sql(SMALL);
    sluice.step(UPSERT);
    sluice.csv("id,n", "1,77");
    sluice.run();
    sluice.fix("id=1", "n=7");
    sluice.discard("id=1");

    assertStep(sluice.run(), "success read=1 filtered=1");
    assertRows("select * from t");
  }

  @Test
  void rowsWithOneUpdateKeyWaitInOneLine() {
    sql("create table t (id varchar(9) primary key, n int check (n < 10))");
    sluice.step(UPSERT + ", columns: {id: upper(code)}, errors: {semantic_key: [code]}");
    sluice.csv("code,n", "a,77", "A,1", "b,1");

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=1 held=1");
  }

  @Test
  void aRowIsNotRejectedForSharingAValueWithOneThatEndsUpHeld() {
    sql("create table t (id int primary key, code int unique)");
    sluice.step(UPSERT + ", errors: {semantic_key: auto}");
    sluice.csv("id,code", "6,1", "6,4", "3,4", "5,1");

    assertStep(sluice.run(), "warning read=4 inserted=1 rejected=2 held=1");
    assertRows("select * from t", "3|4");
  }

  @Test
  void anEditIsRefusedOnceARunHasCommittedRows() {
    sql(SMALL);
    sluice.step(FILE_TO_T + ", recovery: {strategy: resume, commit_every: 1}");
    sluice.csv("id,n", "1,77", "2,2");
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).hasMessageContaining("stopped");

    assertThatThrownBy(() -> sluice.fix("id=1", "n=7")).hasMessageContaining(sluice.runId());
    assertStep(sluice.resume(), "warning read=2 inserted=1 rejected=1");
    assertErrors("1,77 check");
  }

  @Test
  void keepsRowsAtEachPointAndReusesTheExtract() {
    sql(SMALL, "create table src (id int, n int)", "insert into src values (1, 1), (2, 7), (3, 0)");
    String step =
        "source: {table: src}, target: t, order_by: [id], filter: n <> 0, keep: {after: [extract, filter, transform], until: purge}";
    sluice.step(step + ", columns: {n: n * 2}, errors: {max: 0}");
    assertStep(sluice.run(), "error read=3 rejected=1");
    assertRows(
        "select kept_after, row_position, outcome, row_values from "
            + work("kept_rows")
            + " where row_position > 1 order by 2, 1",
        "extract|2|rejected|{\"id\":\"2\",\"n\":\"7\"}",
        "filter|2|rejected|{\"id\":\"2\",\"n\":\"7\"}",
        "transform|2|rejected|{\"id\":\"2\",\"n\":\"14\"}",
        "extract|3|filtered|{\"id\":\"3\",\"n\":\"0\"}");

    sql("drop table src");
    sluice.step(step);
    assertStep(
        sluice
            .run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, sluice.runId()))
            .get(0),
        "success read=3 filtered=1 inserted=2");
  }

  @Test
  void reuseOfARunThatKeptNothingIsInvalid() {
    sql(SMALL);
    sluice.csv("id,n", "1,1");
    sluice.step(FILE_TO_T + ", keep: {after: [extract], until: success}");
    sluice.run();
    RunRequest reuse = new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, sluice.runId());

    assertThatThrownBy(() -> sluice.run(reuse)).hasMessageContaining("no kept extract");
  }

  @Test
  void aReplayNeedsNoSourceAndCanBeTriedDry() {
    sql(SMALL, "create table src (id int, n int)", "insert into src values (1, 77), (2, 88)");
    sluice.step("source: {table: src}, order_by: [id], target: t");
    sluice.run();
    sluice.fix("n=77", "n=7");
    sql("drop table src");

    assertStep(
        sluice.run(LoadFixture.request(RunRequest.Mode.DRY_REPLAY)).get(0),
        "warning recycled=2 inserted=1 rejected=1");
    assertRows("select count(*) from t", "0");
    assertErrors("1,7 check", "2,88 check");

    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");
    assertRows("select * from t", "1|7");
  }

  @Test
  void editsMadeDuringARunAreTakenUpBeforeItCommits() {
    sql(SMALL);
    sluice.step(
        FILE_TO_T
            + ", errors: {recycle: true}, order_by: [id], recovery: {strategy: resume, commit_every: 1}");
    sluice.csv("id,n", "1,77", "2,88", "3,99");
    sluice.run();
    sluice.csv("id,n", "4,4");
    sluice.before(Phase.CHECK, () -> sluice.fix("n=77", "n=7"));
    sluice.before(
        Phase.APPLY,
        () -> {
          sluice.discard("n=88");
          sluice.csv("id,n", "5,5");
        });

    assertStep(sluice.run(), "warning read=1 recycled=2 inserted=2 rejected=1");
    assertRows("select * from t order by id", "1|7", "4|4");
    assertErrors("3,99 check");
  }

  @Test
  void anUntypedColumnOrdersNumbersByValueAndRefusesDatesAsText() {
    sql(SMALL);
    sluice.step(UPSERT + ", duplicates: last, order_by: [version]");
    sluice.csv("id,version,n", "1,10,2", "1,9,1", "2,1.2.3-rc,2", "2,1.2.3-beta,1", "3,03/04/2024");
    assertStep(sluice.run(), "warning read=5 inserted=2 rejected=1 superseded=2");
    assertRows("select * from t order by id", "1|2", "2|2");

    sluice.csv("id,version,n", "1,31.01.2024,3", "1,01.02.2024,4");
    assertThat(sluice.run().message()).contains("order_by: 'version'", "'types'");
    sluice.step(
        "source: {file: a.csv, types: {version: date}}, target: t, strategy: incremental_update, duplicates: last, order_by: [version]");
    sluice.run();
    assertRows("select * from t order by id", "1|4", "2|2");
  }

  @Test
  void anOpenRowFollowsTheKeyThatItsLookupNowGives() {
    sql(
        SMALL,
        "create table product (code varchar(9) primary key, id int)",
        "insert into product values ('X', 8)");
    sluice.step(
        UPSERT + ", lookups: {p: {table: product, match: {code: code}}}, columns: {id: p.id}");
    sluice.csv("code,n", "X,77");
    sluice.run();
    sql("update product set id = 9");
    sluice.csv("code,n", "X,5");

    assertStep(sluice.run(), "success read=1 inserted=1");
    assertErrors();
  }

  @Test
  void aShiftedFieldIsNoKey() {
    sql("create table t (name varchar(20), n int, id int primary key)");
    sluice.step(UPSERT);
    sluice.csv("name,n,id", "Ann,1,1", "Smith, John,2,7", "Bo,1,3");
    sluice.run();
    sluice.csv("name,n,id", "Lee,1,2");

    assertStep(sluice.run(), "success read=1 inserted=1");
    assertThat(sluice.errors()).hasSize(1);
  }

  @Test
  void theFileTellsRowsApartWhereItFeedsTheKey() {
    sql("create table t (origin varchar(20), id int, primary key (origin, id))");
    sluice.step("source: {file: in/*.csv, once: true}, target: t, columns: {origin: _file}");
    sluice.write("in/mon.csv", "id\nx\n");
    sluice.run();
    sluice.write("in/tue.csv", "id\nx\n");
    sluice.run();

    assertErrors("x type", "x type");
  }

  @Test
  void aReusedExtractGetsItsFixesAndCountsAsLoaded() {
    sql(SMALL);
    String options =
        ", target: t, strategy: incremental_update, keep: {after: [extract], until: purge}";
    sluice.step("source: {file: a.csv}" + options);
    sluice.csv("id,n", "5,5", "1,2,3", "6,6");
    sluice.run();
    sluice.fix("id=1", "n=3");
    sluice.csv("id,n", "5,5", "1,2,3", "7,77");
    sluice.step("source: {file: a.csv, once: true}" + options + ", errors: {max: 0}");
    assertStep(sluice.run(), "error read=3 rejected=1");

    sluice.step("source: {file: a.csv, once: true}" + options);
    sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, sluice.runId()));
    assertRows("select * from t order by id", "1|3", "5|5", "6|6");
    assertStep(sluice.run(), "skipped");
  }

  @Test
  void aFixMadeDuringARunAppliesToTheSameValuesThatItHasStaged() {
    sql(SMALL, "create table src (id int, n int)", "insert into src values (1, 77), (2, 2)");
    sluice.step("source: {table: src}, target: t, strategy: incremental_update");
    sluice.run();
    sluice.before(Phase.APPLY, () -> sluice.fix("n=77", "n=7"));

    assertStep(sluice.run(), "success read=2 inserted=1 unchanged=1");
    assertRows("select * from t order by id", "1|7", "2|2");
    assertErrors();
  }
}
