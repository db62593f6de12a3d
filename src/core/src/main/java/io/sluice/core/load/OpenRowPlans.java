package io.sluice.core.load;

import io.sluice.core.database.Session;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.supersession.Rekeying;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.step.Execution;
import java.util.Map;
import java.util.Optional;

/**
 * Plans a step so that each open row meets the parameter values of the run that read it. A run that
 * takes no open row up needs those only to work out their keys, and its own plan stays plain.
 */
record OpenRowPlans(Execution execution, Map<Long, Map<String, ParameterValue>> batches) {
  static OpenRowPlans read(Session session, Execution execution) {
    Optional<Batches> batches =
        ErrorStack.find(session, execution.run().mapping(), execution.step().name())
            .map(Batches::new);
    return new OpenRowPlans(
        execution, batches.map(found -> found.refresh(session)).orElse(Map.of()));
  }

  /** The planner of the step's own plan. */
  Planner planner(Session session) {
    return new Planner(session, execution.run(), execution.step(), takesUp() ? batches : Map.of());
  }

  void planRekeying(Session session, SourceShape shape) {
    Map<String, ParameterValue> present = execution.run().request().parameters();
    if (!takesUp() && !batches.values().stream().allMatch(present::equals)) {
      execution
          .state()
          .put(
              session,
              Rekeying.PLAN,
              new Planner(session, execution.run(), execution.step(), batches).plan(shape));
    }
  }

  private boolean takesUp() {
    return execution.step().errors().recycle() || execution.run().request().mode().replays();
  }
}
