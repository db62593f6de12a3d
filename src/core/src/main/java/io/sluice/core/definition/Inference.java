package io.sluice.core.definition;

import io.sluice.core.database.Database;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.input.supply.Supply;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.plan.Planner;
import io.sluice.core.project.Project;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that the first run of a mapping's first step would make. Nothing is changed.
 *
 * @param rows how many were read; a database's are not
 * @param remarks near misses, and whatever else a reader of the table should know
 */
public record Inference(
    String ddl, List<Typed> columns, long rows, List<String> likelyKeys, List<String> remarks) {
  /** A column, and the one of the source that it takes. */
  public record Typed(String name, String type, @Nullable String source) {}

  /** Reads all rows of a source that has no types. */
  public static Inference of(Project project, Mapping mapping) {
    Subject subject = subjectOf(project, mapping);
    Database database = project.databaseOf(mapping);
    Survey survey =
        Survey.of(
            database,
            subject,
            database.read(session -> Planner.targetOf(session, subject.step())),
            false);
    return database.read(
        session -> {
          NewColumns columns = survey.columns(session);
          List<Proposal> proposals = columns.ofNewTable();
          columns.findings().requireEvidence(proposals);
          TableDesign design = new TableDesign(session, subject, proposals);
          return new Inference(
              subject.definitions(session).create(design.table()),
              proposals.stream()
                  .map(column -> new Typed(column.name(), column.type().sql(), column.input()))
                  .toList(),
              survey.profiles().stream().mapToLong(ColumnProfile::rows).findFirst().orElse(0),
              columns.findings().likelyKeys(proposals),
              Stream.concat(
                      columns.findings().remarks(proposals).stream(), design.leftOut().stream())
                  .toList());
        });
  }

  /**
   * Refuses a source whose header cannot be read, and names that cannot be given. It reads no rows.
   */
  public static void checkNames(Project project, Mapping mapping) {
    Subject subject = subjectOf(project, mapping);
    project
        .databaseOf(mapping)
        .read(
            session ->
                TargetUpkeep.pending(
                    session, subject.run(), mapping, subject.step(), subject.supply()));
  }

  private static Subject subjectOf(Project project, Mapping mapping) {
    RunDefinition run =
        new RunDefinition(
            "",
            mapping.name(),
            mapping.text(),
            new RunRequest(RunRequest.Mode.RUN, Map.of(), null, false, null));
    LoadStep step = mapping.loadSteps().get(0);
    return new Subject(run, mapping, step, Supply.of(project, mapping, step, run));
  }
}
