package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a {@code check_table} step finds. */
abstract class TableChecksContract extends LoadCase {
  @Test
  void findingsKeepTheirIdsUntilTheyAreGone() {
    sql(
        "create table p (id int primary key)",
        "insert into p values (1)",
        "create table t (id int, p int, n int)",
        "insert into t values (1, 1, 1), (2, 9, 1), (3, 1, -1), (3, 1, -1)");
    sluice.step(
        "check_table: t, checks: [{name: positive, condition: n > 0}, {name: one, unique: [id]}, {name: known, references: {table: p, match: {id: p}}}]");
    assertStep(sluice.dryRun(), "warning read=4 unchanged=1 rejected=3");
    assertThat(found()).isEmpty();
    assertStep(sluice.run(), "warning read=4 unchanged=1 rejected=3");
    List<ErrorRow> first = found();
    assertThat(first)
        .extracting(LoadCase::describe)
        .containsExactly("2,9,1 foreign_key", "3,1,-1 check+unique", "3,1,-1 check+unique");
    assertErrors();

    sql("delete from t where id = 3");
    assertStep(sluice.run(), "warning read=2 unchanged=1 rejected=1");
    assertThat(found()).extracting(ErrorRow::id).containsExactly(first.get(0).id());
    sql("insert into p values (9)");
    assertStep(sluice.run(), "success read=2 unchanged=2");
    assertThat(found()).isEmpty();
  }

  @Test
  void findsOverlapsAndGapsBetweenVersions() {
    sql(
        "create table t (sk int primary key, id int, f int, t int)",
        "insert into t values (1, 1, 1, 9), (2, 1, 2, 3), (3, 1, 5, 9), (4, 1, 9, null), (5, 1, 20, 21), (6, 2, 1, 2), (7, 2, 3, 4), (8, 2, 3, 3), (9, 2, 9, 8)");
    sluice.step("check_table: t, versions: {key: [id], from: f, to: t}");
    assertStep(sluice.run(), "warning read=9 unchanged=4 rejected=5");
    assertThat(found())
        .extracting(row -> row.values().get("sk") + " " + row.reasons().get(0).check())
        .containsExactly("2 overlap", "3 overlap", "5 overlap", "7 gap", "9 interval");
    sluice.step("check_table: t, versions: {key: [id], from: f, to: t, allow_gaps: true}");
    assertStep(sluice.run(), "warning read=9 unchanged=5 rejected=4");
  }

  private List<ErrorRow> found() {
    return sluice.errors(
        new Selection(Set.of(ErrorState.FOUND), List.of(), null, null, null, null, Map.of()));
  }
}
