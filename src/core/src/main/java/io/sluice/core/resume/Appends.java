package io.sluice.core.resume;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.file.DocumentReference;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.load.StepExplanation;
import io.sluice.core.load.Validation;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Rule;
import io.sluice.core.project.Project;
import io.sluice.core.run.FailedRun;
import io.sluice.core.run.RunResult;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.spi.source.SourceFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a new run from adding to a keyless table the files that a failed run has added already. */
public record Appends(Project project, Mapping mapping) {

  /** Refuses a run that would double rows. */
  public void refuseRepeat(RunRequest request) {
    repeatedBy(request)
        .ifPresent(
            why -> {
              throw SluiceException.invalid(why);
            });
  }

  /** Why a run would double rows, if it would. */
  public Optional<String> repeatedBy(RunRequest request) {
    Database database = project.databaseOf(mapping);
    if (request.mode() != RunRequest.Mode.RUN
        || mapping.loadSteps().stream().allMatch(step -> sourcesOf(step).isEmpty())
        || !WorkSchema.exists(database)) {
      return Optional.empty();
    }
    for (FailedRun failed :
        database.read(session -> FailedRun.ofMapping(session, mapping.name()))) {
      for (FailedRun.Append append : failed.state().appends()) {
        Optional<Content> repeated =
            stepsFrom(request.from())
                .filter(
                    step ->
                        isSameStep(step, append) && takesSameRows(step, failed.request(), request))
                .filter(step -> wouldDouble(step, request))
                .flatMap(step -> contentsOf(step, request))
                .filter(content -> content.repeats(append))
                .findFirst();
        if (repeated.isPresent()) {
          return Optional.of(
              "Run %1$s of '%2$s' failed after it had added the rows of %3$s to %4$s. That table has no key, so a new run would add them twice, and nothing was started. Carry that run on with `sluice resume %1$s`, or give it up with `sluice abort %1$s`"
                  .formatted(failed.id(), mapping.name(), repeated.get().name(), append.target()));
        }
      }
    }
    return Optional.empty();
  }

  /** What a run has appended. Only a run that fails pays for reading its files once more. */
  List<FailedRun.Append> of(RunResult result, RunRequest request) {
    return mapping.loadSteps().stream()
        .filter(
            step ->
                result.run().mode() == RunRequest.Mode.RUN
                    && result.step(step.name()).counts().of(Count.INSERTED) > 0)
        .map(step -> appendOf(step, request))
        .filter(append -> !append.contents().isEmpty())
        .toList();
  }

  private FailedRun.Append appendOf(LoadStep step, RunRequest request) {
    Set<String> contents = new HashSet<>();
    Map<String, Long> sizes = new HashMap<>();
    try {
      contentsOf(step, request)
          .forEach(
              content -> {
                contents.add(content.hash());
                content.file().ifPresent(file -> sizes.put(file.path(), file.stamp().size()));
              });
    } catch (SluiceException unreadable) {
      // The run must end all the same, and the next one fails on this file before it appends any.
    }
    return new FailedRun.Append(step.name(), step.target(), contents, sizes);
  }

  private Stream<LoadStep> stepsFrom(@Nullable String from) {
    List<String> leftOut = mapping.order().leftOutBy(from);
    return mapping.loadSteps().stream().filter(step -> !leftOut.contains(step.name()));
  }

  /** A step that was renamed is known by its target. */
  private boolean isSameStep(LoadStep step, FailedRun.Append append) {
    return step.target().equalsIgnoreCase(append.target())
        && (step.name().equals(append.step())
            || mapping.steps().stream().noneMatch(other -> other.name().equals(append.step())));
  }

  /** A filter on a parameter takes other rows of the same file when its value differs. */
  private boolean takesSameRows(LoadStep step, RunRequest before, RunRequest now) {
    Stream<String> inFlow =
        mapping.nodesOf(step).stream().flatMap(node -> node.operation().conditions().stream());
    return Stream.concat(Stream.ofNullable(step.filter()), inFlow)
        .flatMap(filter -> SqlText.of(filter, lexicon()).parameters().stream())
        .allMatch(
            name -> Objects.equals(before.parameters().get(name), now.parameters().get(name)));
  }

  private boolean wouldDouble(LoadStep step, RunRequest request) {
    if (sourcesOf(step).isEmpty() || Emptying.precedes(mapping, step, request.from(), lexicon())) {
      return false;
    }
    StepExplanation plan =
        Validation.validate(project, mapping, request).get(mapping.loadSteps().indexOf(step));
    return project
        .databaseOf(mapping)
        .read(
            session ->
                session
                    .dialect()
                    .catalog()
                    .find(session, step.target())
                    .filter(
                        table ->
                            plan.checks().stream()
                                .noneMatch(check -> keepsOutRepeats(check, step, table)))
                    .filter(table -> session.exists(session.dialect().syntax().table(table.name())))
                    .isPresent());
  }

  /** A {@code key} that the target does not enforce only keeps the rows of one load apart. */
  private static boolean keepsOutRepeats(
      StepExplanation.Check check, LoadStep step, TableShape target) {
    return check.kind().equals(Rule.Kind.UNIQUE.keyword())
        && (target.uniqueKeys().stream().anyMatch(key -> check.columns().containsAll(key.columns()))
            || step.checks().stream().anyMatch(declared -> declared.name().equals(check.name())));
  }

  /** A file or a document. */
  private record Content(String name, String hash, Optional<SourceFile> file) {
    /** One on a server goes by what a listing shows. */
    static Content of(SourceFile file) {
      return file.content()
          .version()
          .map(version -> new Content(file.path(), file.path() + " " + version, Optional.empty()))
          .orElseGet(() -> new Content(file.path(), file.contentHash(), Optional.of(file)));
    }

    /** Whether it was appended as it is, or has only grown since. */
    boolean repeats(FailedRun.Append append) {
      long before = append.sizes().getOrDefault(name, 0L);
      return append.contents().contains(hash)
          || file.filter(found -> before > 0 && before < found.stamp().size())
              .filter(found -> append.contents().contains(found.hashOfFirst(before)))
              .isPresent();
    }
  }

  private Stream<Content> contentsOf(LoadStep step, RunRequest request) {
    return sourcesOf(step).stream()
        .flatMap(
            source ->
                source.isDocument()
                    ? DocumentReference.listOf(source.path(), request).stream()
                        .map(
                            document ->
                                new Content(
                                    document.fileName(),
                                    Objects.requireNonNullElse(
                                        document.contentHash(), document.id()),
                                    Optional.empty()))
                    : SourceFiles.of(project, source, new Parameters(request.parameters())).stream()
                        .map(file -> Content.of(file)));
  }

  /** The files whose rows the step adds each time that it runs. */
  private List<Source.File> sourcesOf(LoadStep step) {
    List<Source.File> files =
        mapping
            .sourcesOf(step)
            .flatMap(Source::files)
            .filter(file -> Placeholders.in(file.path()).noneMatch("run_id"::equals))
            .toList();
    boolean repeats =
        step.strategy().doublesRepeatedRows()
            && !step.clearTarget()
            && !mapping.once().containsKey(step.name());
    return repeats ? files : List.of();
  }

  private Lexicon lexicon() {
    return project.databaseOf(mapping).dialect().syntax().lexicon();
  }
}
