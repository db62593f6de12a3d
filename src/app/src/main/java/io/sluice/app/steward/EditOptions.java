package io.sluice.app.steward;

import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.Selection;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code fix} and {@code discard} share: which rows are meant. */
final class EditOptions {
  @Mixin Filters filters;

  @Option(names = "--all", description = "Every open row.")
  boolean all;

  /** Refuses to take every row unless that was asked for. */
  Selection selection(List<String> ids) {
    Selection selection = filters.toEdit(ids);
    if (!all && !selection.isNarrowed() && filters.state == null) {
      throw SluiceException.invalid(
          "Say which rows: give their ids, or --step, --check, --where or --all");
    }
    if (all && !ids.isEmpty()) {
      throw SluiceException.invalid("Give either ids or --all, not both");
    }
    return selection;
  }
}
