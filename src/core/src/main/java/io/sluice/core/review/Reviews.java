package io.sluice.core.review;

import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.core.run.AuditTrail;
import io.sluice.core.run.RunSummary;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the reviews that a project's runs wait for. It needs no engine. */
@PublicApi
public record Reviews(Project project) {

  /**
   * Oldest first.
   *
   * @param mappingOrRunId null for all
   */
  public List<OpenReview> list(@Nullable String mappingOrRunId) {
    AuditTrail audit = new AuditTrail(project);
    boolean isMapping =
        mappingOrRunId != null && project.folder().mappingNames().contains(mappingOrRunId);
    // Two connections may lead to one work schema.
    Set<String> seen = new HashSet<>();
    return audit.connections(isMapping ? mappingOrRunId : null).stream()
        .flatMap(connection -> audit.withWorkSchema(connection).stream())
        .flatMap(database -> database.read(OpenReview::all).stream())
        .filter(
            review ->
                mappingOrRunId == null
                    || mappingOrRunId.equals(review.run().mapping())
                    || mappingOrRunId.equals(review.run().id()))
        .filter(review -> seen.add(review.run().id() + " " + review.step()))
        .sorted(Comparator.comparing(OpenReview::openedAt))
        .toList();
  }

  public List<OpenReview> of(RunSummary run) {
    return project.database(run.connection()).read(OpenReview::all).stream()
        .filter(review -> review.run().id().equals(run.id()))
        .toList();
  }

  /** The review that a user means. It is invalid usage unless there is exactly one. */
  public OpenReview one(String mappingOrRunId, @Nullable String step) {
    List<OpenReview> found =
        list(mappingOrRunId).stream()
            .filter(review -> step == null || step.equals(review.step()))
            .toList();
    if (found.size() != 1) {
      throw SluiceException.invalid(
          (found.isEmpty()
                      ? "'%s' waits for no such review."
                      : "'%s' waits for several reviews: name the run and the step.")
                  .formatted(mappingOrRunId)
              + " `sluice reviews list` shows those that are open");
    }
    return found.get(0);
  }
}
