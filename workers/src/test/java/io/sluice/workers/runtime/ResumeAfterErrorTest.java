package io.sluice.workers.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Counts;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.Source;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.workers.testing.TestProject;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code resume}, {@code run} and {@code abort} make of a run that has failed. */
@Timeout(60)
class ResumeAfterErrorTest {
  private static final String APPEND_THEN_FAIL =
      """
      params: {n: {type: integer, default: 0}}
      steps:
        - {name: a, source: {file: a.csv}, target: t%s}
        - {name: b, sql: insert into log select what from later}
      """;

  @Nested
  class OnDuckDb extends Cases {
    OnDuckDb() {
      super(TestDatabase.duckdb());
    }

    @Test
    void earlierStepsAndPreAreNotRepeatedButStillServeConditions() {
      mapping(
          """
          pre: {sql: "insert into log values ('pre'); select count(*) as n from t"}
          steps:
            - {name: a, source: {file: a.csv}, target: t}
            - {name: none, source: {file: late.csv, if_missing: skip}, target: t}
            - {name: b, sql: insert into log select what from later}
            - {name: c, when: steps.a.inserted = 2 and pre.result.n = 0, sql: insert into log values ('c')}
          post: [{sql: insert into log values ('alert'), when: on_error}, {sql: insert into log values ('fine')}]
          """);
      RunResult failed = project.run(name);
      project.write("late.csv", "n\n9\n");
      assertThat(project.resume(name).status()).isEqualTo(Status.ERROR);
      mend();

      RunResult resumed = project.resume(name);

      assertThat(resumed.run().id()).isEqualTo(failed.run().id());
      assertThat(resumed.status()).isEqualTo(Status.SUCCESS);
      assertThat(resumed.step("a")).isEqualTo(failed.step("a"));
      assertThat(column("select what from log order by rowid"))
          .containsExactly("pre", "alert", "alert", "b", "c", "fine");
      assertThat(column("select n from t")).containsExactly("1", "2");
      assertThatThrownBy(() -> project.resume(name)).hasMessageContaining("Nothing to resume");
    }

    @Test
    void stepsThatWentOnAfterAFailureAreNotRepeated() {
      mapping(
          """
          steps:
            - {name: b, sql: insert into log select what from later, on_failure: continue}
            - {name: a, source: {file: a.csv}, target: t}
            - {name: c, sql: insert into log values ('c')}
            - {name: d, when: steps.b.status = "success", sql: insert into log values ('d')}
          """);
      project.run(name);
      mend();

      RunResult resumed = project.resume(name);

      assertThat(resumed.steps()).extracting(StepResult::status).containsOnly(Status.SUCCESS);
      assertThat(resumed.step("a").counts().of(Count.INSERTED)).isEqualTo(2);
      assertThat(notes(resumed, "c")).contains("has not repeated it");
      assertThat(column("select what from log order by rowid")).containsExactly("c", "b", "d");
      assertThat(column("select n from t")).hasSize(2);
    }

    @Test
    void aFailedPreOrPostRunsAgainAlone() {
      mapping(
          """
          pre: {sql: select * from later}
          steps: [{name: a, source: {file: a.csv}, target: t}]
          post: [{sql: insert into log values ('one')}, {sql: insert into log select what from absent}]
          """);
      project.run(name);
      mend();
      assertThat(project.resume(name).run().message())
          .contains("post failed")
          .doesNotContain("pre failed");
      mapping(project.project().folder().mapping(name).text().replace("absent", "later"));

      RunResult resumed = project.resume(name);

      assertThat(resumed.status()).isEqualTo(Status.SUCCESS);
      assertThat(resumed.run().message()).isNull();
      assertThat(column("select what from log order by rowid")).containsExactly("one", "b");
      assertThat(column("select n from t")).hasSize(2);
    }

    @Test
    void aFileThatHasGrownIsNotAppendedAgainButALongerNewOneIs() {
      mapping(APPEND_THEN_FAIL.formatted(""));
      String failed = project.run(name).run().id();

      project.write("a.csv", "n\n1\n2\n3\n");
      assertThatThrownBy(() -> project.run(name))
          .hasMessageContainingAll("a.csv", "sluice resume " + failed);

      project.write("a.csv", "n\n4\n5\n6\n");
      project.run(name);
      assertThat(column("select n from t order by n")).containsExactly("1", "2", "4", "5", "6");
    }

    @Test
    void theSameFileIsNotAppendedAgainUntilTheRunIsGivenUp() {
      mapping(APPEND_THEN_FAIL.formatted(""));
      String failed = project.run(name).run().id();
      project.write("a.csv", "n\n1\n2\n");

      assertThatThrownBy(() -> project.run(name))
          .hasMessageContainingAll("a.csv", "sluice resume " + failed, "sluice abort " + failed);
      project.run(name, RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN));
      String heir = project.run(name, RunOptions.DEFAULT.withFrom("b")).run().id();
      project.resume(name);
      assertThatThrownBy(() -> project.run(name)).hasMessageContaining("sluice resume " + heir);
      assertThatThrownBy(() -> project.resume(failed)).hasMessageContaining("Nothing to resume");
      assertThat(column("select n from t")).hasSize(2);

      assertThat(project.sluice().abort(name).status()).isEqualTo(Status.ERROR);
      assertThatThrownBy(() -> project.resume(name)).hasMessageContaining("Nothing to resume");
      project.run(name);
      assertThat(column("select n from t")).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            ''                     | ''                             | 5 | 1,2,5
            ', clear_target: true' | ''                             |   | 1,2
            ', checks: [{name: once, unique: [n]}]' | ''            |   | 1,2
            ', filter: n = :n + 1' | ''                             |   | 1,2
            ''                     | 'pre: {sql: delete from t}'    |   | 1,2
            ''                     | 'pre: {sql: truncate table t}' |   | 1,2
            """)
    void aRunThatDoublesNothingIsNotRefused(
        String options, String pre, String newRow, String rows) {
      mapping(APPEND_THEN_FAIL.formatted(options) + pre);
      project.run(name);
      if (newRow != null) {
        project.write("a.csv", "n\n" + newRow + "\n");
      }

      project.run(name, RunOptions.DEFAULT.withParam("n", "1"));

      assertThat(column("select n from t order by n")).containsExactly(rows.split(","));
    }

    @ParameterizedTest
    @CsvSource({"stop, control_append", "suspend, control_append", "suspend, incremental_update"})
    void anEditToTheFailedStepIsTakenUpAndOthersAreNamed(String onFailure, String strategy) {
      String steps =
          """
          steps:
            - {name: first, sql: "insert into log values ('%s')"}
            - {name: a, source: {file: %s, null_text: [null, "007"]}, target: t, key: [n], strategy: %s, on_failure: %s}
            - {name: last, sql: "insert into log values ('%1$s')"}
          """;
      mapping(steps.formatted("old", "absent.csv", "control_append", onFailure));
      project.run(name);
      mapping(steps.formatted("new", "a.csv", strategy, onFailure));

      RunResult resumed = project.resume(name);

      assertThat(resumed.status()).isEqualTo(Status.SUCCESS);
      assertThat(notes(resumed, "a"))
          .contains("with the edit to step 'a'", "step 'first' and step 'last' is not used");
      assertThat(column("select what from log")).containsExactly("old", "old");
      assertThat(column("select n from t order by n")).containsExactly("1", "2");
      assertThat(
              ((Source.File)
                      project.sluice().audit().mapping(resumed.run()).loadSteps().get(0).source())
                  .nullText())
          .containsExactly("null", "007");
    }

    @Test
    void statementsThatHaveCommittedDoNotRunTwice() {
      mapping(
          "steps: [{name: b, sql: \"insert into log values ('a'); commit; insert into log select what from later\"}]");
      project.run(name);
      mend();

      assertThatThrownBy(() -> project.resume(name)).hasMessageContaining("would run twice");
      mapping("steps: [{name: b, sql: insert into log select what from later}]");
      assertThat(project.resume(name).status()).isEqualTo(Status.SUCCESS);
      assertThat(column("select what from log order by rowid")).containsExactly("a", "b");
    }
  }

  @Nested
  @Slow
  class OnPostgresql extends Cases {
    OnPostgresql() {
      super(TestDatabase.postgresql());
    }

    @Test
    void aStepGoesOnAfterTheChunksThatItHasCommitted() {
      // The six rows are tried once, and then written two by two.
      execute(
          """
          create sequence writes;
          create function fail_once() returns trigger language plpgsql as $$ begin
            if nextval('writes') = 9 then alter table absent add n int; end if;
            return new; end $$;
          create trigger fail_once before insert on t for each row execute function fail_once()""");
      project.write("a.csv", "n\n1\n2\n3\n4\n5\n6\n77\n");
      String step =
          "steps: [{name: a, source: {file: a.csv}, target: t, recovery: {strategy: resume, commit_every: 2}%s}]";
      mapping(step.formatted(""));
      assertThat(project.run(name).step("a").message()).contains("absent", "2 rows committed");
      assertThatThrownBy(() -> project.run(name)).hasMessageContaining("sluice resume");
      mapping(step.formatted(", filter: n > 4"));
      project.write("a.csv", "n\n9\n");

      RunResult resumed = project.resume(name);

      assertThat(column("select n from t order by n"))
          .containsExactly("1", "2", "3", "4", "5", "6");
      assertThat(resumed.step("a").counts().byLabel())
          .containsEntry("read", 7L)
          .containsEntry("inserted", 6L)
          .containsEntry("rejected", 1L);
      assertThat(notes(resumed, "a")).contains("step 'a' is not used");
      assertThat(scratchTables()).isEmpty();
    }
  }

  @Nested
  @Slow
  class OnMariaDb extends Cases {
    OnMariaDb() {
      super(TestDatabase.mariadb());
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    final TestProject project;
    String name;
    private int mappings;

    Cases(TestDatabase database) {
      project = new TestProject(database);
    }

    @BeforeEach
    void createTables() {
      name = "m" + ++mappings;
      List.of("t", "log", "later").forEach(table -> execute("drop table if exists " + table));
      execute("create table t (n int check (n < 10))");
      execute("create table log (what text)");
      project.write("a.csv", "n\n1\n2\n");
    }

    @AfterAll
    void close() {
      project.close();
    }

    @Test
    void laterStepsGetTheFlowRowsThatEarlierOnesHad() {
      mapping(
          """
          flow:
            f: {file: a.csv}
            numbered: {from: f, sequence: {column: id}}
          steps:
            - {name: a, source: {flow: numbered}, columns: {n: id}, target: t}
            - {name: b, sql: insert into log select what from later where 1 = 0}
            - {name: c, source: {flow: numbered}, columns: {what: id}, target: log}
          """);
      List<TableName> before = scratchTables();
      project.run(name);
      project.write("a.csv", "n\n7\n");
      mend();

      assertThat(project.resume(name).status()).isEqualTo(Status.SUCCESS);

      assertThat(column("select what from log order by what")).containsExactly("1", "2");
      assertThat(scratchTables()).isEqualTo(before);
    }

    @Test
    void aStepThatLoadedAndFailedReplaysOnlyTheRowsOfThisRun() {
      mapping(
          "steps: [{name: a, source: {file: a.csv}, target: t, errors: {policy: load_and_fail}}]");
      project.write("a.csv", "n\n66\n");
      project.run(name);
      project.write("a.csv", "n\n1\n77\n88\n");
      project.run(name);
      ErrorEditor editor =
          new ErrorEditor(project.project(), project.project().folder().mapping(name), "steward");
      editor.fix(rowWith("66"), Map.of("n", "6"));
      editor.fix(rowWith("77"), Map.of("n", "7"));
      assertThat(project.resume(name).step("a").counts().of(Count.REJECTED)).isEqualTo(1);
      editor.discard(rowWith("88"));

      RunResult resumed = project.resume(name);

      assertThat(resumed.status()).isEqualTo(Status.SUCCESS);
      assertThat(resumed.step("a").counts())
          .isEqualTo(new Counts(Map.of(Count.READ, 3L, Count.INSERTED, 2L, Count.FILTERED, 1L)));
      assertThat(column("select n from t order by n")).containsExactly("1", "7");
    }

    private static Selection rowWith(String n) {
      return new Selection(
          Selection.OPEN_STATES, List.of(), null, null, null, null, Map.of("n", n));
    }

    void mapping(String yaml) {
      project.mapping(name, yaml);
    }

    void mend() {
      execute("create table later as select 'b' as what");
    }

    void execute(String sql) {
      project.project().database("dw").write(session -> session.execute(sql));
    }

    List<String> column(String query) {
      return project
          .project()
          .database("dw")
          .read(session -> session.list(query, row -> row.getString(1)));
    }

    List<TableName> scratchTables() {
      return project
          .project()
          .database("dw")
          .read(
              session ->
                  Stream.of("i$_", "k$_")
                      .flatMap(
                          prefix ->
                              session
                                  .dialect()
                                  .workspace()
                                  .tablesStartingWith(session, prefix)
                                  .stream())
                      .toList());
    }

    static String notes(RunResult result, String step) {
      return result.notesOf(step).stream().map(Note::text).collect(Collectors.joining(" "));
    }
  }
}
