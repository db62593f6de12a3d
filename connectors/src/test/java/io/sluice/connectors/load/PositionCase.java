package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepNotes;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.util.List;
import java.util.Map;

/** A test of steps that go on from where their last run ended. */
abstract class PositionCase extends LoadCase {

  StepResult runFull() {
    return sluice.run(new RunRequest(RunRequest.Mode.RUN, Map.of(), null, true, null)).get(0);
  }

  StepResult runFor(String region) {
    Map<String, ParameterValue> values = Map.of("region", new ParameterValue("text", region));
    return sluice.run(new RunRequest(RunRequest.Mode.RUN, values, null, false, null)).get(0);
  }

  void regionalStep(String options) {
    sluice.define(
        "params: {region: {type: text}}\nsteps: [{name: s, target: t, filter: 'region = :region', %s}]"
            .formatted(options));
  }

  String notes() {
    return sluice
        .project()
        .database("dw")
        .read(session -> new StepNotes(session, sluice.runId()).byStep())
        .values()
        .stream()
        .flatMap(List::stream)
        .map(Note::text)
        .toList()
        .toString();
  }

  static void assertStops(StepResult result, String... words) {
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains(words);
  }
}
