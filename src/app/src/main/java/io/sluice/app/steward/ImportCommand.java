package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.sheet.SheetImport;
import io.sluice.core.errorstack.edits.EditPreview;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.mapping.Mapping;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Apply an edited export, whole or not at all.")
final class ImportCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(index = "1", paramLabel = "FILE", description = "The .xlsx or .csv file to read.")
  Path file;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The encoding of a .csv file. Default: UTF-8.")
  Charset encoding = StandardCharsets.UTF_8;

  @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
  boolean dryRun;

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = mappingArgument.in(context);
    SheetImport sheet = new SheetImport(mapping, file.toString(), context.resolve(file), encoding);
    ErrorEditor editor = new ErrorEditor(context.project(), mapping, context.user());
    if (dryRun) {
      show(context.output(), sheet.previewWith(editor));
    } else {
      EditReport.print(context.output(), mapping, sheet.applyWith(editor));
    }
    if (!sheet.ignored().isEmpty()) {
      context
          .output()
          .note(
              "Ignored, because the rows have no such column: "
                  + String.join(", ", sheet.ignored()));
    }
    return ExitStatus.OK;
  }

  private static void show(Output output, SheetImport.ImportPreview preview) {
    output.document(preview);
    EditPreview edit = preview.edit();
    for (EditPreview.RowEdit row : edit.first()) {
      output.line(row.id() + "  " + row.action());
      ShowCommand.printChanges(output, row.changes());
    }
    output.line(
        "This would fix %s (declaring %d whole), discard %d and leave %d unchanged. Nothing was changed."
            .formatted(
                Words.rows(edit.outcome().fixed()),
                edit.declaredWhole(),
                edit.outcome().discarded(),
                edit.outcome().unchanged()));
  }
}
