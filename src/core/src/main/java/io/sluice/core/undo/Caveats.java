package io.sluice.core.undo;

import io.sluice.core.database.Session;
import io.sluice.core.ledger.JobLog;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.run.RunRecords;
import io.sluice.core.run.RunResult;
import io.sluice.core.undo.journal.Entries;
import io.sluice.core.undo.journal.Entry;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what an undo leaves as it is. */
public final class Caveats {
  private final Entries entries;
  private final RunResult run;
  private final Findings findings;

  Caveats(Entries entries, RunResult run, Findings findings) {
    this.entries = entries;
    this.run = run;
    this.findings = findings;
  }

  /** What no undo of a step takes back, as far as its mapping tells. */
  public static Optional<String> of(Step step) {
    if (step instanceof RunStep run) {
      return Optional.of("The run of '%s' stays. Undo it by its own id.".formatted(run.mapping()));
    }
    if (step instanceof LoadStep load && load.file() != null) {
      return Optional.of("The file that was written stays, and so do those that were archived.");
    }
    if (step instanceof LoadStep load) {
      return load.source()
          .text()
          .map(file -> file.delivery().archive())
          .map(
              archive -> "Files that were archived stay there. Move them back to load them again.");
    }
    return Optional.of("An SQL step cannot be undone: what it has changed stays.")
        .filter(text -> step instanceof SqlStep);
  }

  void find(List<WrittenTable> tables) {
    for (Entry.Caveat caveat : entries.all(Entry.Caveat.class)) {
      if (caveat.forbids()) {
        findings.obstacle(caveat.step(), caveat.text());
      } else {
        findings.note(caveat.step(), Note.warning(caveat.text()));
      }
    }
    Set<String> journaled =
        entries.all(Entry.State.class).stream().map(Entry::step).collect(Collectors.toSet());
    for (Step step : new RunRecords(entries.session(), entries.runId()).mapping().steps()) {
      StepResult result = run.step(step.name());
      boolean ran = result.status() == Status.SUCCESS || result.status() == Status.WARNING;
      if (ran) {
        of(step).ifPresent(text -> findings.note(step.name(), Note.warning(text)));
      }
      if (ran
          && step instanceof LoadStep
          && result.counts().rowsIn() > 0
          && !journaled.contains(step.name())) {
        findings.obstacle(step.name(), "The step's journal is gone.");
      }
    }
    tables.stream()
        .filter(table -> table.shape().hasHiddenRules())
        .forEach(
            table ->
                findings.note(
                    table.lastStep(),
                    Note.count(
                        "triggers " + table.shape().name(),
                        "If %s has triggers, the undo fires them, and what they have done elsewhere stays."
                            .formatted(table.shape().name()))));
  }

  /** A sentence, after a space, about the hooks that have run; empty if none has. */
  static String ofHooks(Session session, String runId) {
    List<String> hooks =
        new JobLog(session, runId)
            .ended("pre", "post").stream().map(JobLog.Ended::phase).distinct().toList();
    return hooks.isEmpty()
        ? ""
        : " The SQL of %s cannot be undone.".formatted(String.join(" and ", hooks));
  }
}
