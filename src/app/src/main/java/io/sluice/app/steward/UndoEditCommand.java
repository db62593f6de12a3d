package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "undo", description = "Take back the last fix or discard of rows.")
final class UndoEditCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "ID", description = "The rows' ids.")
  List<String> ids = new ArrayList<>();

  @Override
  public ExitStatus run(Context context) {
    ErrorEditor.Undone undone =
        new ErrorEditor(context.project(), mappingArgument.in(context), context.user())
            .undoLast(ids.stream().map(Selection::id).distinct().toList());
    context.output().document(undone);
    context.output().line("Took back the last edit of %s.".formatted(Words.rows(undone.undone())));
    return ExitStatus.OK;
  }
}
