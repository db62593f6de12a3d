package io.sluice.core.input.supply;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.delivery.Archiving;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.DocumentReference;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Planner;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.OnceFiles;
import io.sluice.core.project.Project;
import io.sluice.core.rows.staged.TextStaging;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.spi.source.SourceFile;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file, or those that match a glob. */
final class FileSupply implements Supply {
  private final Project project;
  private final LoadStep step;
  private final Source.File options;
  private final Parameters parameters;
  private List<SourceFile> found = List.of();
  private @Nullable ChosenFiles chosen;
  private @Nullable FileSource source;

  FileSupply(Project project, LoadStep step, Source.File options, Parameters parameters) {
    this.project = project;
    this.step = step;
    this.options = options;
    this.parameters = parameters;
  }

  @Override
  public Optional<Nothing> prepare(Execution execution) {
    found =
        options.isDocument()
            ? execution
                .documents()
                .fetch(DocumentReference.listOf(options.path(), execution.run().request()))
            : new Archiving(execution).waiting(options);
    if (found.isEmpty() && options.ifMissing() == Source.IfMissing.ERROR) {
      throw noMatch();
    }
    OnceFiles once = OnceFiles.open(execution);
    chosen = once.applies() ? chooseNew(execution, once) : ChosenFiles.among(found, options);
    new Archiving(execution).plan(options, found, chosen);
    List<SourceFile> files = chosen.files();
    FileFormats formats = FileFormats.of(project.folder(), options);
    if (!files.isEmpty() && whileUnchanged(() -> files.stream().allMatch(formats::isVoid))) {
      return Optional.of(new Nothing(Status.SKIPPED, "There are no rows in " + description()));
    }
    return files.isEmpty()
        ? Optional.of(new Nothing(Status.SKIPPED, nothingToRead(found.isEmpty())))
        : Nothing.ifPartial(step, chosen.unsettled());
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    return SourceShape.of(SourceShape.Kind.FILE, whileUnchanged(source(target)::columns));
  }

  @Override
  public Map<String, Set<String>> lackedByFile(TableShape target) {
    return source(target).lackedByFile();
  }

  @Override
  public List<ColumnProfile> profiles(
      Database targetDatabase, TableShape target, Map<String, SqlType> types) {
    return whileUnchanged(() -> source(target).profiles(types));
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    long rows =
        whileUnchanged(new TextStaging(execution, load, source(load.plan().target()))::stage);
    if (!found.isEmpty() && !options.isDocument() && (step.clearTarget() || step.deleteMissing())) {
      refuseLatecomers(found.stream().map(SourceFile::path).collect(Collectors.toSet()));
    }
    return rows;
  }

  @Override
  public Optional<Division> division() {
    return Optional.ofNullable(step.partitions())
        .map(partitions -> new FileDivision(this, options, partitions));
  }

  @Override
  public Map<String, String> filesReadOnce() {
    return chosen == null ? Map.of() : chosen.hashes();
  }

  @Override
  public String description() {
    return (options.isDocument() ? "document " : "file ") + path() + place();
  }

  private String path() {
    return Placeholders.fill(options.path(), parameters.values());
  }

  private String place() {
    return options.connection() == null ? "" : " on '" + options.connection() + "'";
  }

  private String nothingToRead(boolean noneAtAll) {
    return options.isDocument()
        ? "The variable '%s' has no %sdocument".formatted(options.path(), noneAtAll ? "" : "new ")
        : (noneAtAll ? "No file matches " : "No new, settled file matches ") + path() + place();
  }

  /** Some of a full extract's files are not one: the target would lose the others' rows. */
  void refuseLatecomers(Set<String> known) {
    for (SourceFile file : SourceFiles.of(project, options, parameters)) {
      if (!known.contains(file.path())) {
        throw file.fault(
            "the file arrived while the others were being read, and the step needs all its files. Run again, and set `settle` to wait for a whole delivery.");
      }
    }
  }

  private ChosenFiles chooseNew(Execution execution, OnceFiles once) {
    TableShape target = execution.database().read(session -> Planner.targetOf(session, step));
    ChosenFiles fresh =
        once.choose(found, options, expectedNames(target), files -> only(files).hasKey(execution));
    execution
        .attempt()
        .commit(
            session -> {
              once.record(session);
              return true;
            });
    return fresh;
  }

  FileSupply only(List<SourceFile> files) {
    FileSupply supply = new FileSupply(project, step, options, parameters);
    supply.chosen = new ChosenFiles(files, Map.of(), List.of());
    return supply;
  }

  private <T> T whileUnchanged(Supplier<T> reading) {
    return SourceFiles.whileUnchanged(chosen == null ? List.of() : chosen.files(), reading);
  }

  FileSource source(TableShape target) {
    if (source == null) {
      source =
          new FileSource(files(), FileFormats.of(project.folder(), options), expectedNames(target))
              .keepingApart(target.columns().stream().map(TableColumn::name).toList())
              .filteredBy(Stream.ofNullable(step.filter()).toList());
    }
    return source;
  }

  private Set<String> expectedNames(TableShape target) {
    Set<String> expected = new LinkedHashSet<>(options.types().keySet());
    target.columns().forEach(column -> expected.add(column.name()));
    expected.addAll(step.columns().values());
    step.lookups().values().forEach(lookup -> expected.addAll(lookup.inputs().toList()));
    return expected;
  }

  List<SourceFile> files() {
    if (chosen == null && options.isDocument()) {
      throw SluiceException.failed(
          "The columns of the document '%s' are known only once a run has fetched it"
              .formatted(options.path()));
    }
    List<SourceFile> files =
        chosen != null
            ? chosen.files()
            : ChosenFiles.settled(SourceFiles.of(project, options, parameters), options);
    if (files.isEmpty()) {
      throw noMatch();
    }
    return files;
  }

  private SluiceException noMatch() {
    if (options.isDocument()) {
      return SluiceException.failed(
          nothingToRead(true) + ". 'if_missing: skip' skips the step instead");
    }
    return SluiceException.failed(
        options.ifMissing() == Source.IfMissing.SKIP
            ? "No file matches %s, so the step is skipped".formatted(path())
            : "No file matches %s. Paths start at %s; 'if_missing: skip' skips the step instead"
                .formatted(
                    path() + place(),
                    options.connection() == null
                        ? "the project's folder"
                        : "the connection's url"));
  }
}
