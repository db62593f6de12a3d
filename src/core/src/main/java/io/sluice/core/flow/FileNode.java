package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.FileSource;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.spi.source.SourceFile;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a source whose values arrive as text, above all files. */
record FileNode(Source source, Source.File options, List<String> optional) implements Node {

  @Override
  public Optional<Source> reads() {
    return Optional.of(source);
  }

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(
        source.equals(options)
            ? Repeatability.kept("a file has its own order")
            : Repeatability.STAGED);
  }

  @Override
  public Order order(@Nullable Lexicon lexicon) {
    return Order.OWN;
  }

  @Override
  public boolean leavesUntyped(String column, Database database) {
    return InputNames.find(options.types().keySet(), Function.identity(), column).isEmpty();
  }

  @Override
  public List<Fault> faults(String node) {
    return options.types().entrySet().stream()
        .map(
            type ->
                new Fault(
                    "type",
                    type.getKey(),
                    List.of(type.getKey()),
                    "converts to " + type.getValue()))
        .toList();
  }

  @Override
  public boolean begin(NodeScope scope) {
    scope.running().choose(source, source.equals(options) ? matching(scope) : List.of());
    return !scope.running().files().isEmpty();
  }

  @Override
  public Select select(NodeScope scope) {
    NodeRun run = scope.run();
    if (run == null) {
      return Select.of(intake(scope, open(scope, settled(scope))).withoutRows());
    }
    return SourceFiles.whileUnchanged(
        run.files(),
        () -> {
          TextSource files = open(scope, run.files());
          return Select.of(intake(scope, files).load(Durability.LOGGED, files));
        });
  }

  @Override
  public Intake intake(NodeScope scope, List<Column> columns, List<Tag> tags) {
    List<Column> typed = scope.typed(columns.stream().map(Column::name).toList(), options.types());
    return new Intake(scope, typed, Intake.Origin.FILE, tags);
  }

  private Intake intake(NodeScope scope, TextSource files) {
    boolean alike = files.lackedByFile().values().stream().allMatch(Set::isEmpty);
    Intake intake =
        intake(
            scope,
            files.columns(),
            alike ? List.of(Tag.FILE, Tag.LINE) : List.of(Tag.FILE, Tag.LINE, Tag.GAPS));
    if (options.dateFormat() != null) {
      requireTyped(intake, Kind::hasDate, "date_format", "date");
    }
    if (",".equals(options.decimal())) {
      requireTyped(intake, Kind::isNumber, "decimal", "number");
    }
    return intake;
  }

  private TextSource open(NodeScope scope, List<SourceFile> files) {
    FlowGraph graph = scope.flow().graph();
    List<String> laterConditions =
        graph.nodes().stream()
            .filter(node -> graph.upTo(node.name()).contains(scope.node()))
            .flatMap(node -> node.operation().conditions().stream())
            .toList();
    FileFormats formats = FileFormats.of(scope.flow().project().folder(), options);
    return new FileSource(files, formats, options.types().keySet()).filteredBy(laterConditions);
  }

  /** The files that match. Without any, the node fails unless its readers are to be skipped. */
  private List<SourceFile> matching(NodeScope scope) {
    List<SourceFile> files =
        SourceFiles.of(scope.flow().project(), options, scope.flow().parameters());
    if (files.isEmpty() && options.ifMissing() == Source.IfMissing.ERROR) {
      throw SluiceException.failed(
          "No file matches "
              + Placeholders.fill(options.path(), scope.flow().parameters().values())
              + ". Put it there, or add 'if_missing: skip'.");
    }
    return files;
  }

  private List<SourceFile> settled(NodeScope scope) {
    if (source instanceof Source.Provided provided) {
      Flow flow = scope.flow();
      return List.of(new ProvidedSource(flow.project(), provided, flow.parameters()).header());
    }
    List<SourceFile> files = ChosenFiles.settled(matching(scope), options);
    if (files.isEmpty()) {
      throw SluiceException.failed(
          "No settled file matches %s, so the steps that depend on it are skipped."
              .formatted(options.path()));
    }
    return files;
  }

  private static void requireTyped(
      Intake intake, Predicate<Kind> kinds, String option, String what) {
    if (intake.readings().stream()
        .map(reading -> Objects.requireNonNullElse(reading.element(), reading).type().kind())
        .noneMatch(kinds)) {
      throw SluiceException.invalid(
          "'%1$s' would have no effect, because no column of the file is a %2$s or feeds one. Name its %2$s columns under 'types'."
              .formatted(option, what));
    }
  }
}
