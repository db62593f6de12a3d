package io.sluice.app.starter;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.Plurals;
import io.sluice.core.definition.Inference;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.project.Project;
import io.sluice.core.sql.SnakeCase;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice infer}. */
@Command(
    name = "infer",
    description = {
      "Print the table and the mapping that a source would get.",
      "It reads all rows of a file, names likely keys and near misses, and changes nothing."
    },
    footer = {"", "Example:", "  sluice infer orders.csv"})
public final class InferCommand implements SluiceCommand {
  private static final String NO_PROJECT = "connections: {warehouse: {url: \"jdbc:duckdb:\"}}";

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A file, a glob in quotes or, with --from, a table.")
  String source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TABLE",
      description = "The new table's name. Default: the source's.")
  @Nullable String table;

  @Option(
      names = "--from",
      paramLabel = "CONNECTION",
      description = "The database that has the source table.")
  @Nullable String from;

  @Mixin MappingOptions options;

  private boolean alone;

  record Result(
      String ddl,
      String mapping,
      List<Inference.Typed> columns,
      long rows,
      List<String> likelyKeys,
      List<String> remarks) {}

  @Override
  public ExitStatus run(Context context) {
    try (Project own =
        alone
            ? new Project(
                ProjectFolder.withSettings(context.host().folder(), NO_PROJECT),
                bean -> Optional.empty())
            : null) {
      return infer(context, own == null ? context.project() : own);
    }
  }

  @Override
  public int withoutProject(Path folder, IntSupplier inProject, IntSupplier byItself) {
    alone = true;
    return byItself.getAsInt();
  }

  private ExitStatus infer(Context context, Project project) {
    List<String> lines =
        from == null
            ? List.of("file: " + MappingOptions.scalar(MappingOptions.pathOf(context, source)))
            : List.of(
                "connection: " + MappingOptions.scalar(from),
                "table: " + MappingOptions.scalar(source));
    String own =
        from == null
            ? String.valueOf(Path.of(source).getFileName()).replaceFirst("\\..*", "")
            : source.replaceFirst(".*\\.", "");
    String target =
        Objects.requireNonNullElse(
            table, SnakeCase.of(own).matches("[\\p{L}\\w]+") ? SnakeCase.of(own) : "new_table");
    String text = options.mapping(project, lines, target, true);
    Inference inference =
        MappingOptions.check(
            project,
            MappingOptions.nameOf(target),
            text,
            mapping -> Inference.of(project, mapping));
    // The database that stands in for a project's has a name that no other has.
    String ddl = alone ? inference.ddl().replace("\"memory\".\"main\".", "") : inference.ddl();
    Output output = context.output();
    output.document(
        new Result(
            ddl,
            text,
            inference.columns(),
            inference.rows(),
            inference.likelyKeys(),
            inference.remarks()));
    if (from == null) {
      output.line(
          "-- From %s. %s"
              .formatted(
                  Plurals.count(inference.rows(), "row"),
                  inference.likelyKeys().isEmpty()
                      ? "No single column is a likely key."
                      : "Likely keys: " + String.join(", ", inference.likelyKeys())));
    }
    inference.remarks().forEach(remark -> output.line("-- " + remark));
    output.line(
        ddl
            + ";\n\n# mappings/"
            + MappingOptions.nameOf(target)
            + ".yaml\n"
            + text.stripTrailing());
    return ExitStatus.OK;
  }
}
