package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.undo.Undo;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code strategy: history} does beyond the order of its changes. */
abstract class VersionsContract extends AnyOrderContract {
  private static final String HISTORY =
      "source: {file: a.csv}, target: d, strategy: history, key: [id], history: {from: valid_from, to: valid_to, ";
  private static final String FEED = HISTORY + "at: changed_on}";
  private static final String VERSIONS =
      "select id, city, valid_from, valid_to from d order by id, valid_from";

  static RunRequest onDay(RunRequest.Mode mode, String day) {
    return new RunRequest(mode, Map.of("day", new ParameterValue("date", day)), null, false, null);
  }

  @Test
  void differentRowsWithOneKeyAndTimeAreDuplicatesUnlessTheLastWins() {
    dimension("");
    sluice.step(FEED);
    changes(
        "1,A,2024-01-01",
        "1,A,2024-01-01",
        "1,A,2024-01-05",
        "1,B,2024-01-09",
        "2,A,2024-01-01",
        "2,B,2024-01-01");
    assertStep(sluice.run(), "warning read=6 inserted=1 updated=1 unchanged=2 rejected=2");

    changes("1,C,2024-01-01", "1,C,2024-01-05", "1,B,2024-01-09");
    assertStep(sluice.run(), "warning read=3 unchanged=1 rejected=2");
    assertThat(sluice.errors().get(3).reasons().get(0).message()).contains("this key and time");

    sluice.step(FEED + ", duplicates: last");
    changes("1,D,2024-01-01", "1,C,2024-01-01");
    assertStep(sluice.run(), "success read=2 updated=1 superseded=1");
    assertRows(
        VERSIONS, "1|C|2024-01-01|2024-01-05", "1|A|2024-01-05|2024-01-09", "1|B|2024-01-09|~");
    assertRows("select min(sk) from d where city = 'C'", "1");
  }

  @Test
  void adoptsATableAndKeepsWhatRowsDoNotBring() {
    dimension(", latest char(1), segment varchar(9) default 'none'");
    sql(
        """
        insert into d (id, city, valid_from, valid_to, latest, segment) values
          (1, 'A', '2020-01-01', '2021-01-01', 'N', 'old'), (1, 'A', '2021-01-01', '2022-01-01', 'N', 'old'), (1, 'B', '2023-01-01', '9999-12-31', 'Y', 'gold'),
          (2, 'A', '2020-01-01', '9999-12-31', 'Y', null), (2, 'B', '2021-01-01', '9999-12-31', 'Y', null)""");
    changes(
        "1,C,2021-06-01", "1,C,2024-01-01", "2,C,2024-01-01", "3,A,2024-01-01", "4,A,9999-12-31");
    sluice.step(HISTORY + "at: changed_on, current: latest, open_end: 9999-12-31}");

    assertStep(sluice.run(), "warning read=5 inserted=1 updated=2 rejected=2");
    assertThat(sluice.errors())
        .extracting(row -> row.reasons().get(0).message())
        .satisfiesExactly(
            message -> assertThat(message).contains("overlap"),
            message -> assertThat(message).contains("open_end"));
    assertRows(
        "select id, city, valid_from, valid_to, latest, segment from d where id <> 2 order by id, valid_from",
        "1|A|2020-01-01|2021-01-01|N|old",
        "1|A|2021-01-01|2021-06-01|N|old",
        "1|C|2021-06-01|2022-01-01|N|old",
        "1|B|2023-01-01|2024-01-01|N|gold",
        "1|C|2024-01-01|9999-12-31|Y|gold",
        "3|A|2024-01-01|9999-12-31|Y|none");
    assertThat(database.rows("select message from " + work("step_notes")))
        .anyMatch(note -> note.contains("split 1 version"));
  }

  @Test
  void aFlagThatDisagreesWithTheEndIsNotBuiltOn() {
    dimension(", is_current int");
    allowOneCurrent("d");
    sql(
        "insert into d (id, city, valid_from, valid_to, is_current) values (1, 'A', '2020-01-01', '9999-12-31', 1), (2, 'A', '2020-01-01', '2025-01-01', 0), (2, 'B', '2021-01-01', null, 1)");
    changes("1,C,2024-01-01", "2,C,2024-01-01", "3,C,2024-01-01");
    sluice.step(HISTORY + "at: changed_on, current: is_current}");

    assertStep(sluice.run(), "warning read=3 inserted=1 rejected=2");
    assertThat(sluice.errors().get(0).reasons().get(0).message()).contains("set history.open_end");
  }

  @Test
  void anUndoWaitsForThatOfALaterRunWhichOnlyLeftMarks() {
    dimension("");
    sluice.define("undo: 7d\nsteps: [{name: s, " + FEED + "}]");
    changes("1,A,2024-01-01");
    sluice.run();
    String first = sluice.runId();
    changes("1,A,2024-01-10");
    sluice.run();
    String second = sluice.runId();
    // One that has read nothing is not in the way.
    sluice.csv("id,city,changed_on");
    sluice.run();
    Undo undo = new Undo(sluice.project());

    assertThat(undo.perform(first, false, "steward").status()).isEqualTo(Status.ERROR);
    undo.perform(second, false, "steward");
    undo.perform(first, false, "steward");
    assertRows(VERSIONS);
  }

  @Test
  void aVersionWithoutASurrogateKeyKeepsItsValuesAsItsStartMoves() {
    sql(
        "create table d (id int, city varchar(9), mail varchar(9), segment varchar(9), valid_from date, valid_to date, primary key (id, valid_from))",
        "insert into d values (1, 'A', 'a@x', 'gold', '2024-01-05', null)");
    changes("1,A,2024-01-03", "1,B,2024-01-01");
    sluice.step(HISTORY + "at: changed_on, overwrite: [mail]}");
    sluice.run();

    assertRows(
        "select city, mail, segment, valid_from from d order by valid_from",
        "B|a@x|~|2024-01-01",
        "A|a@x|gold|2024-01-03");
  }

  @Test
  void aFullExtractStoresItsTimeOnceAndSpeaksOnlyForItsSlice() {
    dimension("");
    sluice.define(
        "params: {day: {type: date}}\nsteps: [{name: s, "
            + HISTORY
            + "at: ':day'}, delete_missing: {where: id < 10}}]");
    assertStep(extract("2024-01-01", "1,A", "2,A", "3,A", "11,A"), "success read=4 inserted=4");
    assertStep(extract("2024-01-03", "1,A", "2,A"), "success read=2 unchanged=2 cleared=1");
    assertStep(extract("2024-01-03", "1,A"), "success read=1 unchanged=1");
    assertRows("select count(*) from " + work("history_marks"), "0");

    assertStep(
        extract("2024-01-02", "1,B", "2,A", "3,A", "4,A", "12,A"),
        "success read=5 inserted=2 updated=1 unchanged=2");
    assertRows(
        VERSIONS,
        "1|A|2024-01-01|2024-01-02",
        "1|B|2024-01-02|2024-01-03",
        "1|A|2024-01-03|~",
        "2|A|2024-01-01|~",
        "3|A|2024-01-01|2024-01-03",
        "4|A|2024-01-02|2024-01-03",
        "11|A|2024-01-01|~",
        "12|A|2024-01-02|~");

    sql("delete from d");
    assertStep(extract("2024-01-01", "1,A"), "success read=1 inserted=1");
    assertRows(VERSIONS, "1|A|2024-01-01|~");
  }

  @Test
  void aDryRunShowsLaterStepsTheVersionsAndLeavesNothing() {
    dimension("");
    sql(
        "create table t (city varchar(9))",
        "insert into d (id, city, valid_from) values (1, 'A', '2024-01-01')");
    changes("1,B,2024-01-05", "1,A,2024-01-09", "2,A,2024-01-01", "2,A,2024-01-02");
    sluice.define(
        "steps: [{name: s, "
            + FEED
            + "}, {name: t, source: {table: d}, filter: sk is not null, target: t}]");

    assertStep(sluice.dryRun(), "success read=4 inserted=4");
    assertRows(VERSIONS, "1|A|2024-01-01|~");
    assertRows("select count(*) from " + work("history_marks"), "0");
  }

  @Test
  void aChangeThatOnlyTheDatabaseRefusesIsRejectedAlone() {
    dimension(", code int unique");
    sluice.csv("id,city,code,Changed on", "1,A,1,2024-01-01", "2,A,2,2024-01-01");
    sluice.step(HISTORY + "at: Changed on}");
    sluice.run();
    sluice.csv(
        "id,city,code,Changed on",
        "3,A,1,2024-01-01",
        "4,A,4,2024-01-01",
        "1,B,2,2023-01-01",
        "2,B,5,2023-01-01");

    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
    assertErrors("3,A,1,2024-01-01 database", "1,B,2,2023-01-01 database");
  }

  @Test
  void saysWhatIsWrongWithTheTableOrTheExtract() {
    dimension("");
    sql("create table flat (id int primary key, valid_from date, valid_to date not null)");
    changes("1,A,2024-01-01", "2,A,2024-01-02");
    Map.of(
            FEED.replace("target: d", "target: flat"),
            "open_end: 9999-12-31",
            HISTORY.replace("target: d", "target: flat") + "at: changed_on, open_end: 9999-12-31}",
            "no room for versions",
            HISTORY + "at: changed_on, open_end: never}",
            "'never' is no value of valid_to",
            HISTORY + "at: changed_on, overwrite: [id]}",
            "'id' is named twice",
            FEED + ", columns: {valid_to: changed_on}",
            "itself fills 'valid_to'",
            FEED + ", delete_missing: {where: \"city = 'A'\"}",
            "only the columns of the key",
            HISTORY + "at: changed}",
            "the source has no column 'changed'",
            FEED + ", clear_target: true",
            "use 'delete_missing'")
        .forEach(
            (step, message) -> {
              sluice.step(step);
              assertThatThrownBy(sluice::run, step).hasMessageContaining(message);
            });

    sluice.step(FEED + ", delete_missing: true");
    assertThat(sluice.run().message()).contains("several times in changed_on");
  }

  private void dimension(String more) {
    sql(
        "create table d (sk %s, id int not null, city varchar(9), valid_from date not null, valid_to date%s)"
            .formatted(surrogateKey("d"), more));
  }

  private void changes(String... lines) {
    sluice.csv("id,city,changed_on", String.join("\n", lines));
  }

  private StepResult extract(String day, String... lines) {
    sluice.csv("id,city", String.join("\n", lines));
    return sluice.run(onDay(RunRequest.Mode.RUN, day)).get(0);
  }
}
