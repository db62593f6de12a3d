package io.sluice.workers.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunStepJob;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RunStepTest extends ModelCase {
  @Test
  void aStepTakesTheStatusOfItsRunAndAResumeCarriesThatRunOn() {
    String child =
        """
        params: {who: {type: text}, day: {type: date, default: today}}
        steps:
          - {name: first, sql: "insert into log values (:who || ' ' || :day)"}
          - {name: load, source: {query: select 10 as n}, target: t}
          - {name: last, sql: insert into log select 'child' from missing}
        """;
    project.mapping("child", child);
    project.mapping(
        "parent",
        """
        params: {region: {default: eu}}
        triggers: {schedule: "0 0 1 1 *", timezone: "+18:00"}
        steps:
          - {name: call, run: child, params: {who: "in {:region}"}}
          - {name: then, when: steps.call.status = "warning", sql: insert into log values ('parent')}
        """);
    assertThat(steps(project.run("parent", RunOptions.DEFAULT.withMode(RunRequest.Mode.DRY_RUN))))
        .startsWith("call warning");
    assertThat(log()).isEmpty();

    RunResult failed = project.run("parent");
    assertThat(steps(failed)).containsExactly("call error", "then skipped");
    assertThat(failed.step("call").message())
        .contains("of 'child' ended with the status error", "Its step 'last'", "missing");
    project.mapping("child", child.replace(" from missing", ""));
    RunResult resumed = project.resume("parent");

    assertThat(resumed.status()).isEqualTo(Status.WARNING);
    assertThat(RunStepJob.calledRun(resumed, "call"))
        .isPresent()
        .isEqualTo(RunStepJob.calledRun(failed, "call"));
    LocalDate day = LocalDate.ofInstant(failed.run().startedAt(), ZoneOffset.MAX);
    assertThat(log()).containsExactly("in eu " + day, "child", "parent");
  }

  @Slow
  @Test
  void aRunIsSuspendedWithTheOneThatItCallsAndGivesItUp() {
    String inner =
        "steps: [{name: s, on_failure: suspend, sql: insert into log select 'inner' from missing}]";
    project.mapping("inner", inner);
    project.mapping("outer", "steps: [{name: call, run: inner}]");

    RunResult suspended = project.run("outer");
    assertThat(suspended.run().message()).contains("Step 'call' waits for run", "missing");
    project.endProcess();
    project.mapping("inner", inner.replace(" from missing", ""));
    assertThat(project.resume("outer").status()).isEqualTo(Status.SUCCESS);
    assertThat(log()).containsExactly("inner");

    project.mapping("inner", inner.replace("suspend", "stop"));
    project.run("outer");
    project.sluice().abort("outer");
    assertThatThrownBy(() -> project.resume("inner")).hasMessageContaining("Nothing to resume");
  }

  @Test
  void aCallThatCannotWorkIsRefusedBeforeAnythingRuns() {
    project.mapping("back", "steps: [{name: s, run: wrong}]");
    project.mapping("needy", "params: {day: {type: date}}\nsteps: [{name: s, sql: select 1}]");
    Map.of(
            "run: back", "cycle: wrong runs back runs wrong",
            "run: neady", "Did you mean 'needy'?",
            "run: needy", "needs the parameter 'day'",
            "run: needy, params: {dy: 1}", "has no parameter 'dy'",
            "run: needy, params: {day: ':day'}", "{:day} is not declared",
            "run: needy, sql: x", "does not apply to a 'run' step")
        .forEach(
            (step, words) -> {
              project.mapping("wrong", "steps: [{name: s, " + step + "}]");
              assertThatThrownBy(() -> project.run("wrong")).hasMessageContaining(words);
            });
  }
}
