package io.sluice.workers;

import io.sluice.bpmn.Headers;
import io.sluice.bpmn.Variables;
import io.sluice.core.project.Project;
import io.sluice.core.review.Decision;
import io.sluice.core.review.OpenReview;
import io.sluice.core.review.ReviewPhases;
import java.util.Map;

/** The jobs before and after a steward's user task. */
final class ReviewJobs {
  /** A job does not learn who completed the user task before it. */
  private static final String UNKNOWN_USER = "review task";

  private final Project project;

  ReviewJobs(Project project) {
    this.project = project;
  }

  Answer answer(Delivery job) {
    ReviewPhases phases =
        new ReviewPhases(
            project,
            project.prepared(job.required(Variables.CONNECTION)),
            job.required(Variables.RUN_ID),
            job.required(Variables.STEP),
            job.instanceKey());
    if (Headers.OPEN.equals(job.headers().get(Headers.REVIEW))) {
      return Answer.complete(
          new JobVariables.ReviewOpened(
              phases.open(job.key(), job.cancellation()).map(this::forTheForm).orElse(null)));
    }
    // A replay loses nothing, so it stands for any other answer.
    boolean discards = Decision.DISCARD.keyword().equals(job.variables().get(Variables.DECISION));
    phases.close(
        job.key(),
        discards ? Decision.DISCARD : Decision.REPLAY,
        job.variables().get(Variables.DECIDED_BY) instanceof String user ? user : UNKNOWN_USER,
        job.cancellation());
    return Answer.complete(Map.of());
  }

  private JobVariables.ReviewForm forTheForm(OpenReview review) {
    return new JobVariables.ReviewForm(
        review.run().mapping(),
        review.reasons(),
        review.link(project.consoleUrl()),
        review.settings().assignee(),
        review.settings().candidateGroups(),
        review.counts());
  }
}
