package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.command.Table;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.plan.TableChecks;
import io.sluice.core.project.Project;
import io.sluice.core.tablecheck.Offenders;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice check}. */
@Command(
    name = "check",
    description = "Check a table's rows against its constraints, and change nothing.")
public final class CheckCommand implements SluiceCommand {
  @Parameters(paramLabel = "TABLE", description = "The table, with its schema if need be.")
  String table;

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "Where it is. Default: the connection that has it.")
  @Nullable String connection;

  @Option(
      names = "--condition",
      paramLabel = "SQL",
      description = "A further check on each row. May be repeated.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      split = ",",
      description = "In a history table, what a row's versions share.")
  List<String> key = new ArrayList<>();

  @Option(names = "--from", paramLabel = "COLUMN", description = "The start of a version.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "COLUMN", description = "Its end.")
  @Nullable String to;

  @Option(names = "--allow-gaps", description = "Report only the versions that overlap.")
  boolean allowsGaps;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Show this many offenders, up to 1000. Default: 20.")
  int limit = 20;

  @Option(names = "--strict", description = "End with exit status 1 if there is an offender.")
  boolean strict;

  @Override
  public ExitStatus run(Context context) {
    if (limit < 0 || limit > 1000) {
      throw SluiceException.invalid(
          "--limit must be between 0 and 1000. A check_table step stores all offenders");
    }
    CheckStep step = step();
    Offenders.Report report =
        database(context.project())
            .read(
                session ->
                    new Offenders(
                            session,
                            TableChecks.plan(
                                session, new io.sluice.core.database.Parameters(Map.of()), step))
                        .report(limit));
    Output output = context.output();
    output.document(report);
    output.line(
        "%s has %s, and %s.\n"
            .formatted(
                report.table(),
                Words.count(report.rows(), "row"),
                Words.count(report.offenders(), "offender")));
    Table checks = new Table("KIND", "CHECK", "RULE", "OFFENDERS");
    report
        .checks()
        .forEach(tally -> checks.row(tally.kind(), tally.check(), tally.rule(), tally.rows()));
    output.table(checks);
    for (Offenders.Offender offender : report.first()) {
      output.line("\n" + Words.values(offender.row()));
      offender
          .reasons()
          .forEach(reason -> output.line("    %s: %s".formatted(reason.check(), reason.message())));
    }
    if (report.first().size() < report.offenders()) {
      output.line("\nThere are more: raise --limit, or store them all with a check_table step.");
    }
    return strict && report.offenders() > 0 ? ExitStatus.ERROR : ExitStatus.OK;
  }

  private CheckStep step() {
    Origin origin = new Origin("sluice check", 0);
    CheckStep.Versions history = null;
    if (!key.isEmpty() && from != null && to != null) {
      history = new CheckStep.Versions(key, from, to, allowsGaps, origin);
    } else if (!key.isEmpty() || from != null || to != null || allowsGaps) {
      throw SluiceException.invalid(
          "To check a history table's versions, give all of --key, --from and --to");
    }
    return new CheckStep(
        "check",
        null,
        OnFailure.STOP,
        origin,
        table,
        conditions.stream()
            .<DeclaredCheck>map(sql -> new DeclaredCheck.Condition(sql, sql, origin))
            .toList(),
        history);
  }

  private Database database(Project project) {
    if (connection != null) {
      return project.database(connection);
    }
    List<String> names =
        project.folder().settings().connections().keySet().stream()
            .filter(name -> hasTable(project, name))
            .toList();
    if (names.size() != 1) {
      throw SluiceException.invalid(
          names.isEmpty()
              ? "No connection has a table %s. Correct the name (SCHEMA.TABLE, in double quotes where letter case matters)"
                  .formatted(table)
              : "Several connections have a table %s: %s. Name one with --connection"
                  .formatted(table, String.join(", ", names)));
    }
    return project.database(names.get(0));
  }

  private boolean hasTable(Project project, String name) {
    try {
      return project
          .database(name)
          .read(session -> session.dialect().catalog().find(session, table).isPresent());
    } catch (SluiceException e) {
      // A database that is only ever a source has no catalog that Sluice can read.
      if (e.kind() == SluiceException.Kind.INVALID) {
        return false;
      }
      throw e;
    }
  }
}
