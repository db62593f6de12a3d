package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.workers.testing.TestProject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A schedule that fires once a year, and whose mark is set back by some years. */
@Timeout(60)
class CatchingUpTest {
  private static final String YEARLY = "triggers: {schedule: 0 0 1 1 *}\n";

  @Test
  void missedFiringsGiveOneRunOnceNoRunIsSuspended() {
    try (TestProject project = new TestProject(TestDatabase.postgresql())) {
      project.mapping(
          "held", YEARLY + "steps: [{name: a, sql: select * from later, on_failure: suspend}]");
      project.mapping("free", YEARLY + "steps: [{name: a, sql: select 1}]");
      project.run("held");
      project.serve();
      eventually(
          () -> assertThat(project.rows("select mapping from sluice.schedule_marks")).hasSize(2));
      project.stopWorkers();
      project
          .database()
          .execute(
              "update sluice.schedule_marks set fired_until = fired_until - interval '3 years'");

      project.serve();

      eventually(() -> assertThat(runs(project)).containsExactly("free success", "held suspended"));
      project.database().execute("create table later (n int)");
      project.sluice().resume("held");
      eventually(
          () ->
              assertThat(runs(project))
                  .containsExactly("free success", "held success", "held success"));
      assertThat(
              project.rows(
                  "select mapping from sluice.schedule_marks where fired_until < now() - interval '2 days'"))
          .isEmpty();
    }
  }

  private static List<String> runs(TestProject project) {
    return project.rows("select mapping || ' ' || status from sluice.runs order by 1");
  }
}
