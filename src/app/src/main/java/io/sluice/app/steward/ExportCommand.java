package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.sheet.SheetExport;
import io.sluice.app.sheet.SheetFormat;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.HiddenColumns;
import io.sluice.core.mapping.Mapping;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write the open rows to a spreadsheet, to be edited there.")
final class ExportCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(index = "1", paramLabel = "FILE", description = "The .xlsx or .csv file to write.")
  Path file;

  @Option(names = "--force", description = "Replace the file if it exists.")
  boolean force;

  @Mixin Filters filters;

  record Exported(Path file, long rows) {}

  @Override
  public ExitStatus run(Context context) throws IOException {
    Mapping mapping = mappingArgument.in(context);
    SheetFormat format = SheetFormat.of(file.toString());
    Path target = context.resolve(file);
    if (Files.isDirectory(target) || !Files.isDirectory(target.resolveSibling("."))) {
      throw SluiceException.invalid(
          "Cannot write %s: name a file in a folder that exists".formatted(file));
    }
    if (Files.exists(target) && !force) {
      throw SluiceException.invalid(
          "%s exists, and may hold edits. Choose another name, or add --force".formatted(file));
    }
    SheetExport export =
        new SheetExport(
            new ErrorReader(context.project()),
            mapping,
            filters.toRead(),
            format,
            HiddenColumns.NONE);
    // Half an export must not pass for a whole one.
    Path partial = target.resolveSibling("." + UUID.randomUUID() + ".part");
    long rows;
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
        rows = export.writeTo(out);
      }
      Files.move(partial, target, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException | UncheckedIOException e) {
      throw SluiceException.failed("Cannot write %s: %s".formatted(file, e), e);
    } finally {
      Files.deleteIfExists(partial);
    }
    context.output().document(new Exported(target, rows));
    context
        .output()
        .line(
            "Wrote %s to %s. Edit it, then: sluice errors import %s %s"
                .formatted(Words.rows(rows), file, mapping.name(), file));
    return ExitStatus.OK;
  }
}
