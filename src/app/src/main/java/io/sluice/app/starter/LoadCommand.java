package io.sluice.app.starter;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.run.RunReport;
import io.sluice.app.run.Runner;
import io.sluice.app.run.WaitingCommand;
import io.sluice.core.SluiceException;
import io.sluice.core.definition.Inference;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.mapping.Triggers;
import io.sluice.core.project.Project;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.spi.source.SourceFile;
import io.sluice.workers.runtime.Mappings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sluice load}. */
@Command(
    name = "load",
    description = {
      "Load a file into a table, and make the table if there is none.",
      "Writes mappings/TABLE.yaml and runs it; a later call uses that mapping. In a folder with no project, it makes one on DuckDB."
    },
    footer = {"", "Example:", "  sluice load orders.csv orders --key order_no"})
public final class LoadCommand implements SluiceCommand {
  private static final Pattern FILE_KEY =
      Pattern.compile("\\bfile: *(\"(\\\\.|[^\"\\\\])*\"|'(''|[^'])*'|[^,}#]*[^,}#\\s])");

  @Parameters(index = "0", paramLabel = "FILE", description = "The file, or a glob in quotes.")
  String file;

  @Parameters(index = "1", paramLabel = "TABLE", description = "The table, as SQL would name it.")
  String table;

  @Mixin MappingOptions options;

  @Override
  public ExitStatus run(Context context) throws IOException {
    Project project = context.project();
    String path = MappingOptions.pathOf(context, file);
    String name = MappingOptions.nameOf(table);
    Function<Runner, RunResult> run = runner -> runner.run(name, RunOptions.DEFAULT);
    if (project.folder().mappingNames().contains(name)) {
      reuse(context, project.folder().mapping(name), path);
      return WaitingCommand.report(context, run);
    }
    String text =
        options.mapping(
            project, List.of("file: " + MappingOptions.scalar(path)), table, !hasTable(project));
    MappingOptions.check(
        project,
        name,
        text,
        mapping -> {
          Inference.checkNames(project, mapping);
          return Mappings.validate(project, mapping, Map.of());
        });
    Path written = mappingFile(project.folder().path());
    Starter.write(written, text);
    RunReport report = WaitingCommand.await(context, run);
    if (report.exitStatus() == ExitStatus.ERROR && !hasTable(project)) {
      report.showWithoutAdvice(context.output());
      Files.delete(written);
      context.output().note("No table and no mapping were made. " + MappingOptions.HINT);
    } else {
      report.show(context.output());
      context
          .output()
          .note(
              "Wrote mappings/%1$s.yaml. `sluice run %1$s` loads the file again.".formatted(name));
    }
    return report.exitStatus();
  }

  /** A project that gets no mapping is taken away again. */
  @Override
  public int withoutProject(Path folder, IntSupplier inProject, IntSupplier alone)
      throws IOException {
    if (!Files.isDirectory(folder)) {
      return inProject.getAsInt();
    }
    List<Path> added =
        Stream.of(
                "sluice.yaml",
                ".gitignore",
                ".sluice",
                "mappings",
                "warehouse.duckdb",
                "warehouse.duckdb.wal")
            .map(folder::resolve)
            .filter(path -> !Files.exists(path, LinkOption.NOFOLLOW_LINKS))
            .toList();
    Starter.write(
        folder.resolve("sluice.yaml"),
        Starter.text("empty/sluice.yaml").replaceFirst("# yaml-language-server.*\n", ""));
    if (added.contains(folder.resolve(".gitignore"))) {
      Starter.write(folder.resolve(".gitignore"), Starter.text("common/gitignore"));
    }
    int status = inProject.getAsInt();
    if (!hasMappings(folder)) {
      for (Path path : added) {
        FileSystemUtils.deleteRecursively(path);
      }
    }
    return status;
  }

  @Override
  public Needs needs() {
    return Needs.ENGINE;
  }

  private static boolean hasMappings(Path folder) throws IOException {
    if (!Files.isDirectory(folder.resolve("mappings"))) {
      return false;
    }
    try (Stream<Path> files = Files.list(folder.resolve("mappings"))) {
      return files.findAny().isPresent();
    }
  }

  private Path mappingFile(Path folder) {
    return folder.resolve("mappings").resolve(MappingOptions.nameOf(table) + ".yaml");
  }

  private boolean hasTable(Project project) {
    return project
        .database(options.connectionIn(project))
        .read(session -> session.dialect().catalog().find(session, table).isPresent());
  }

  /** The mapping must do what the command says. Only the name of its one file may change. */
  private void reuse(Context context, Mapping mapping, String path) throws IOException {
    Project project = context.project();
    LoadStep step =
        mapping.loadSteps().stream()
            .filter(each -> each.target().equalsIgnoreCase(table))
            .findFirst()
            .orElseThrow(() -> differs(mapping, "loads another table"));
    if (!(step.source() instanceof Source.File source)
        || source.isDocument()
        || source.connection() != null) {
      throw differs(mapping, "loads that table from no local file");
    }
    if (options.connection != null
        && !options.connection.equals(project.folder().settings().connectionOf(mapping).name())) {
      throw differs(mapping, "has another connection");
    }
    if (!options.key.isEmpty()
        && !options.key.stream()
            .map(InputNames::bare)
            .toList()
            .equals(step.key().stream().map(InputNames::bare).toList())) {
      throw differs(mapping, "has another key, or none");
    }
    if (!options.optionLines().stream().allMatch(mapping.text()::contains)) {
      throw differs(mapping, "has other options");
    }
    Path folder = project.folder().path();
    List<Path> named =
        SourceFiles.matching(folder, source.path()).stream().map(SourceFile::location).toList();
    if (source.path().equals(path)
        || named.equals(
            SourceFiles.matching(folder, path).stream().map(SourceFile::location).toList())) {
      return;
    }
    List<String> lines = new ArrayList<>(Files.readAllLines(mappingFile(folder)));
    int line = step.origin().at("source", "file").line() - 1;
    Matcher written = FILE_KEY.matcher(lines.get(line));
    if (mapping.steps().size() > 1
        || source.path().matches(".*[*?\\[{].*")
        || !mapping.triggers().equals(Triggers.NONE)
        || !written.find()) {
      throw differs(mapping, "reads " + source.path());
    }
    lines.set(
        line,
        written.replaceFirst(Matcher.quoteReplacement("file: " + MappingOptions.scalar(path))));
    Files.write(mappingFile(folder), lines);
    context
        .output()
        .note(
            "%s now reads %s instead of %s."
                .formatted(mapping.origin().file(), path, source.path()));
  }

  private static SluiceException differs(Mapping mapping, String how) {
    return SluiceException.invalid(
        "%s is there already, and %s. Edit it, and use `sluice run %s`."
            .formatted(mapping.origin().file(), how, mapping.name()));
  }
}
