package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.RowsDigest;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Once;
import io.sluice.core.mapping.Source;
import io.sluice.core.step.Execution;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the files that one execution of a step reads, under {@code once} and {@code settle}. */
public final class OnceFiles {
  private final Execution execution;
  private final @Nullable Once once;
  private final @Nullable Claim claim;
  private final List<LoadedFiles.Entry> history;
  private final Map<String, String> alreadyLoaded = new LinkedHashMap<>();
  private final List<Note> notes = new ArrayList<>();

  private OnceFiles(Execution execution, @Nullable Once once, @Nullable Claim claim) {
    this.execution = execution;
    this.once = once;
    this.claim = claim;
    this.history =
        claim == null || claim.startsAnew()
            ? List.of()
            : execution
                .database()
                .read(session -> LoadedFiles.read(session, execution, claim.scope()));
  }

  /** Finds what the step has loaded so far, or stops it if that was for other rows. */
  public static OnceFiles open(Execution execution) {
    LoadStep step = execution.step();
    Once once = execution.mapping().once().get(step.name());
    if (once == null) {
      return new OnceFiles(execution, null, null);
    }
    Basis basis =
        new Basis(
            "",
            null,
            once.files().stream()
                .map(Source.File::sheet)
                .filter(Objects::nonNull)
                .sorted()
                .collect(Collectors.joining("\n")),
            step.target(),
            Basis.filterOf(step),
            Basis.parametersOf(execution.mapping(), step, execution.run(), once.per()));
    Claim found =
        new Claiming(execution, Positions.Kind.ONCE, basis, once.per(), SourceDatabase.SILENT)
            .claim();
    Claim claim =
        execution.run().request().full() && doublesNothing(execution) ? found.anew() : found;
    execution
        .attempt()
        .commit(
            session -> {
              execution.state().put(session, LoadedFiles.CLAIM, claim);
              Claiming.remark(claim).ifPresent(note -> execution.log().note(session, note));
              return true;
            });
    return new OnceFiles(execution, once, claim);
  }

  /**
   * A run with {@code --full} may be meant for another step, and must not double this one's rows.
   */
  private static boolean doublesNothing(Execution execution) {
    return execution.step().strategy().matchesByKey()
        || execution
            .database()
            .read(
                session ->
                    Claiming.resolve(session, execution.step().target())
                        .filter(name -> session.exists(session.dialect().syntax().table(name)))
                        .isEmpty());
  }

  /**
   * Chooses among the files that match, and may choose none. {@link #record} must follow.
   *
   * @param expectedNames as the files will be read with
   * @param hasKey whether the step has a key when it reads these files
   */
  public ChosenFiles choose(
      List<SourceFile> found,
      Source.File options,
      Collection<String> expectedNames,
      Predicate<List<SourceFile>> hasKey) {
    ChosenFiles settled = ChosenFiles.among(found, options);
    if (once == null || !once.files().contains(options)) {
      return settled;
    }
    FileComparison.Rules rules =
        new FileComparison.Rules(
            execution.step().strategy().doublesRepeatedRows(),
            new Mentions(execution.mapping(), execution.step()).fileName(),
            execution.run().request().full(),
            options.delivery().archive() != null,
            hasKey);
    FileComparison comparison =
        new FileComparison(
            history,
            rules,
            new RowsDigest.Reader(
                FileFormats.of(execution.project().folder(), options), expectedNames));
    FileComparison.Outcome outcome = comparison.compare(settled.files());
    if (rules.appends() && !rules.full() && !outcome.toRead().isEmpty()) {
      execution
          .database()
          .read(session -> LoadedFiles.halfLoadedBy(session, execution))
          .filter(runId -> !hasKey.test(outcome.toRead()))
          .ifPresent(
              runId -> {
                throw SluiceException.failed(
                    "once: run %s committed only some rows of its files, and the step has no key, so they would load twice. Resume that run; or remove its rows from the target and run once with --full"
                        .formatted(runId));
              });
    }
    alreadyLoaded.putAll(outcome.alreadyLoaded());
    notes.addAll(outcome.notes());
    return new ChosenFiles(outcome.toRead(), outcome.onceLoaded(), settled.unsettled());
  }

  /** Stores what holds whether or not the step goes on to load anything. */
  public void record(Session session) {
    notes.forEach(note -> execution.log().note(session, note));
    if (claim != null && !history.isEmpty() && !execution.run().request().mode().isDry()) {
      if (claim.earlier() == null) {
        LoadedFiles.positions(session, execution).save(claim.scope(), claim.basis(), null);
      }
      LoadedFiles.add(session, execution, claim.scope(), alreadyLoaded);
    }
    notes.clear();
    alreadyLoaded.clear();
  }

  /** Whether there may be anything to {@link #record}. */
  public boolean applies() {
    return once != null;
  }
}
