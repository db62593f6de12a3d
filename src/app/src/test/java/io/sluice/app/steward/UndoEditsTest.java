package io.sluice.app.steward;

import static io.sluice.app.testing.SeededStacks.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.edits.EditPreview;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Extent;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.ledger.RunLog;
import io.sluice.core.ledger.Status;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking edits back, and what an edit leaves of a row's marks. */
class UndoEditsTest extends StewardFixture {
  @Test
  void editsAreTakenBackOneByOneUntilARunComes() {
    takeBack("postgresql");
  }

  @Slow
  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "mariadb"})
  void onTheOtherDatabases(String product) {
    takeBack(product);
  }

  private List<String> marks() {
    return stacks.texts(
        """
        select concat(state, ' ', coalesce(malformed, 'whole'), case when fixed_at is null then '' else ' fixed' end,
          case when arrived_values is null then '' else ' kept' end) from %s order by id"""
            .formatted(stacks.stack("s")));
  }

  private boolean isEdited(long id) {
    return json("errors show m " + id).get("edited").booleanValue();
  }

  private void takeBack(String product) {
    open(product);
    stacks.reject("s", 1, row("qty", "one"), "qty");
    stacks.reject("s", 2, row("qty", "two"), "qty");
    stacks.change("s", "malformed = 'torn'", "id = 2");
    ErrorReader reader = new ErrorReader(stacks.project());
    assertThat(reader.count(stacks.mapping(), Selection.OPEN))
        .extracting(Extent::rows, Extent::malformed)
        .containsExactly(2L, 1L);

    json("errors fix m --all qty=0");
    assertThat(marks()).containsExactly("rejected whole fixed kept", "rejected torn fixed kept");
    List<ErrorRow> rows = reader.page(stacks.mapping(), Selection.OPEN, 0, 1).rows();
    assertThat(reader.notes(stacks.mapping(), rows).replaced(rows.get(0)))
        .isEqualTo(row("qty", "one"));
    EditPreview preview =
        new ErrorEditor(stacks.project(), stacks.mapping(), "tester")
            .preview(
                editing -> editing.rows(List.of(2L), torn -> editing.fix(torn, Map.of(), true)));
    assertThat(preview.declaredWhole()).isOne();
    assertThat(marks()).endsWith("rejected torn fixed kept");
    json("errors fix m --all --whole");
    json("errors fix m 1 qty=one");
    json("errors fix m 2 qty=two");
    assertThat(isEdited(1)).as("its value is put back").isFalse();
    assertThat(isEdited(2)).as("it is still declared whole").isTrue();
    json("errors discard m 1");

    json("errors undo m 1 2");
    json("errors undo m 1 2");
    assertThat(values(1)).isEqualTo(row("qty", "0"));
    assertThat(isEdited(1)).isTrue();
    json("errors undo m 1 2");
    assertThat(values(2)).isEqualTo(row("qty", "two"));
    assertThat(marks()).containsExactly("rejected whole", "rejected torn");
    assertThat(each(json("errors show m 1").get("edits"), "action"))
        .containsExactly("fix", "fix", "discard", "undo", "undo", "undo");
    refused("errors undo m 1", "Row 1 has no edit left");

    json("errors discard m 1");
    stacks.addRun("later", "running");
    stacks.write(session -> new RunLog(session, "later").end(Status.SUCCESS, null));
    refused("errors undo m 1", "Run later has worked on step 's'");
  }
}
