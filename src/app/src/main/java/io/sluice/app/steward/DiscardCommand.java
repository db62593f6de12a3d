package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "discard", description = "Close open rows without loading them.")
final class DiscardCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(index = "1..*", paramLabel = "ID", description = "The rows' ids.")
  List<String> ids = new ArrayList<>();

  @Mixin EditOptions rows;

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = mappingArgument.in(context);
    return EditReport.print(
        context.output(),
        mapping,
        new ErrorEditor(context.project(), mapping, context.user()).discard(rows.selection(ids)));
  }
}
