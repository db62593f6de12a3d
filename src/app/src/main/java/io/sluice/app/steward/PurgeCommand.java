package io.sluice.app.steward;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.project.Project;
import io.sluice.core.steward.Purge;
import io.sluice.spi.yaml.Suggestions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Empties temporary storage. */
@Command(
    name = "purge",
    description = "Remove kept rows and journals that have expired, or one run's kept rows.")
public final class PurgeCommand implements SluiceCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "MAPPING|RUN",
      description = "Only this mapping's, or all that this run kept or traced.")
  @Nullable String subject;

  @Option(names = "--run", paramLabel = "RUN", description = "All that this run kept or traced.")
  @Nullable String run;

  @Option(
      names = "--closed",
      paramLabel = "AGE",
      description =
          "Also remove closed and traced error rows of at least this age, such as 90d or 0s."
              + " Their history goes too, and their fixes are no longer applied to new rows.")
  @Nullable String closed;

  @JsonNaming(SnakeCaseStrategy.class)
  record Result(long keptRows, long tracedRows, long closedRows, long jobs, long journals) {}

  @Override
  public ExitStatus run(Context context) {
    Purge.Removed removed = purge(context.project());
    context
        .output()
        .document(
            new Result(
                removed.keptRows(),
                removed.tracedRows(),
                removed.closedRows(),
                removed.jobs(),
                removed.journals()));
    context
        .output()
        .line(
            removed.equals(Purge.Removed.NOTHING)
                ? "Nothing to purge."
                : "Removed %s, %s, %s and %s.%s"
                    .formatted(
                        Words.count(removed.keptRows(), "kept row"),
                        Words.count(removed.tracedRows(), "traced row"),
                        Words.count(removed.closedRows(), "closed row"),
                        Words.count(removed.jobs(), "old job"),
                        removed.journals() == 0
                            ? ""
                            : " %s can no longer be undone."
                                .formatted(Words.count(removed.journals(), "run"))));
    return ExitStatus.OK;
  }

  private Purge.Removed purge(Project project) {
    Purge purge = new Purge(project);
    List<String> names = project.folder().mappingNames();
    if (run != null && subject != null) {
      throw SluiceException.invalid("Give either '%s' or --run, not both".formatted(subject));
    }
    String runId = subject == null || names.contains(subject) ? run : subject;
    if (runId != null) {
      if (closed != null) {
        throw SluiceException.invalid(
            "--closed is for a mapping, which '%s' is not. %s"
                .formatted(runId, Suggestions.suggest(runId, names)));
      }
      return purge.run(runId);
    }
    Duration age = closed == null ? null : age(closed);
    Purge.Removed removed = Purge.Removed.NOTHING;
    for (String name : subject == null ? names : List.of(subject)) {
      Mapping mapping = project.folder().mapping(name);
      if (age != null) {
        removed = removed.plus(purge.closed(mapping, age));
      }
      removed = removed.plus(purge.expired(mapping));
    }
    return removed;
  }

  private static Duration age(String text) {
    if (!text.matches("\\d{1,5}[smhd]")) {
      throw SluiceException.invalid(
          "--closed needs an age such as 90d, 12h or 0s, not '%s'".formatted(text));
    }
    return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
  }
}
