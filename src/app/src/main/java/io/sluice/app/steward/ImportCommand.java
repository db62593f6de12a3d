package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.sheet.SheetImport;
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

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = mappingArgument.in(context);
    return EditReport.print(
        context.output(),
        mapping,
        new SheetImport(mapping, file.toString(), context.resolve(file), encoding)
            .applyWith(new ErrorEditor(context.project(), mapping, context.user())));
  }
}
