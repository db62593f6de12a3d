package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.RowStory;
import io.sluice.core.errorstack.edits.Selection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Show one row, who edited it, and what it holds back.")
final class ShowCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(index = "1", paramLabel = "ID", description = "The row's id.")
  String id;

  @Override
  public ExitStatus run(Context context) {
    RowStory story =
        new ErrorReader(context.project()).story(mappingArgument.in(context), Selection.id(id));
    Output output = context.output();
    output.document(ErrorJson.story(story));
    ErrorRow row = story.row();
    output.line(headline(row));
    printReasons(output, row.reasons());
    if (story.waitsFor() != null) {
      output.line("    Waits for row " + story.waitsFor());
    }
    if (story.holdsBack() > 0) {
      output.line(
          "    Holds back %s, starting with %d"
              .formatted(Words.rows(story.holdsBack()), story.nextInLine().get(0)));
    }
    output.line("");
    row.values().forEach((column, value) -> output.line(column + " = " + Words.value(value)));
    output.line("\n%s  stored by run %s".formatted(time(row.storedAt()), row.run()));
    for (RowStory.Edit edit : story.edits()) {
      output.line("%s  %s by %s".formatted(time(edit.at()), edit.action(), edit.by()));
      printChanges(output, edit.changes());
    }
    RowStory.Closing closing = story.closing();
    if (closing != null) {
      output.line("%s  %s by run %s".formatted(time(closing.at()), closing.how(), closing.run()));
    }
    return ExitStatus.OK;
  }

  static String headline(ErrorRow row) {
    return "%d  %s%s  step %s%s"
        .formatted(
            row.id(),
            row.state().label(),
            row.edited() ? ", edited since" : "",
            row.step(),
            row.source() == null ? "" : "  " + row.source());
  }

  static void printReasons(Output output, List<Reason> reasons) {
    for (Reason reason : reasons) {
      output.line("    ! %s (%s): %s".formatted(reason.check(), reason.kind(), reason.message()));
    }
  }

  static void printChanges(Output output, List<RowStory.Change> changes) {
    for (RowStory.Change change : changes) {
      output.line(
          "    %s: %s -> %s"
              .formatted(change.column(), Words.value(change.from()), Words.value(change.to())));
    }
  }

  private static Instant time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }
}
