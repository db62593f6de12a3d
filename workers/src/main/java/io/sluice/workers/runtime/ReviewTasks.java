package io.sluice.workers.runtime;

import io.camunda.client.api.search.enums.UserTaskState;
import io.camunda.client.api.search.response.UserTask;
import io.sluice.bpmn.Variables;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.project.Project;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.ReviewPhases;
import io.sluice.core.review.Reviews;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.WorkerContext;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.gateway.GatewayException;
import io.sluice.workers.gateway.Pause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The user tasks of reviews, as the engine has them. */
final class ReviewTasks {
  private static final Duration SEARCH_PAUSE = Duration.ofMillis(100);

  private final Project project;
  private final Gateway gateway;

  ReviewTasks(WorkerContext context) {
    this.project = context.project();
    this.gateway = context.gateway();
  }

  void complete(OpenReview review, Decision decision, String user) {
    boolean completed =
        tryToComplete(
            review, Map.of(Variables.DECISION, decision.keyword(), Variables.DECIDED_BY, user));
    stopWaiting(review);
    if (!completed) {
      throw new SluiceException(
          SluiceException.Kind.NEEDS_ATTENTION,
          "The review of step '%s' in run %s was completed or cancelled meanwhile, so this decision does not count"
              .formatted(review.step(), review.run().id()),
          null);
    }
  }

  /** Lets a run go on whose task was completed while no worker had its jobs. */
  void catchUp(RunSummary run) {
    if (gateway.canSearch()) {
      new Reviews(project)
          .of(run).stream().filter(review -> openTask(review).isEmpty()).forEach(this::stopWaiting);
    }
  }

  /** For an aborted run whose instance cannot be cancelled, because another model has called it. */
  void release(OpenReview review) {
    tryToComplete(review, Map.of(Variables.DECISION, Decision.REPLAY.keyword()));
  }

  private boolean tryToComplete(OpenReview review, Map<String, Object> variables) {
    Optional<UserTask> task = openTask(review);
    try {
      task.ifPresent(
          open ->
              gateway.callOverRest(
                  "complete the review",
                  gateway
                      .client()
                      .newCompleteUserTaskCommand(open.getUserTaskKey())
                      .variables(variables)));
      return task.isPresent();
    } catch (GatewayException e) {
      if (e.isNotFound()) {
        return false;
      }
      throw e;
    }
  }

  /** Empty if it is over. The search shows a new task only after a while. */
  private Optional<UserTask> openTask(OpenReview review) {
    Instant deadline = Instant.now().plus(Gateway.SEARCH_LAG);
    while (!gateway.isGone(review.instanceKey())) {
      List<UserTask> tasks =
          gateway
              .callOverRest(
                  "search for the review's task, which needs the permission READ_USER_TASK",
                  gateway
                      .client()
                      .newUserTaskSearchRequest()
                      .filter(filter -> filter.processInstanceKey(review.instanceKey())))
              .items();
      if (!tasks.isEmpty()) {
        return tasks.stream()
            .filter(
                task ->
                    task.getState() != UserTaskState.COMPLETED
                        && task.getState() != UserTaskState.CANCELED)
            .findFirst();
      }
      if (Instant.now().isAfter(deadline)) {
        throw new SluiceException(
            SluiceException.Kind.NEEDS_ATTENTION,
            "Camunda's search shows no task for the review of step '%s' in run %s. Try again, or look at instance %d in Operate"
                .formatted(review.step(), review.run().id(), review.instanceKey()),
            null);
      }
      Pause.of(SEARCH_PAUSE);
    }
    return Optional.empty();
  }

  private void stopWaiting(OpenReview review) {
    Database database = project.database(review.run().connection());
    database.transaction(
        new ReviewPhases(project, database, review.run().id(), review.step(), review.instanceKey())
            ::stopWaiting);
  }
}
