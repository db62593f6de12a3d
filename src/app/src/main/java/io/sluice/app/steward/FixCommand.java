package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.SluiceException;
import io.sluice.core.errorstack.edits.ErrorEditor;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.mapping.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "fix", description = "Change values of open rows, for the next replay.")
final class FixCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;

  @Parameters(
      index = "1..*",
      paramLabel = "ID|COLUMN=VALUE",
      description = "The rows' ids, and new values by input column. COLUMN= sets null.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--empty",
      paramLabel = "COLUMN",
      description = "Set this column to the empty string.")
  List<String> empty = new ArrayList<>();

  @Option(
      names = "--whole",
      description = "Declare malformed rows whole. A fix of one id does so anyway.")
  boolean whole;

  @Mixin EditOptions rows;

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = mappingArgument.in(context);
    Map<String, @Nullable String> values =
        Selection.pairs(
            Stream.concat(
                    arguments.stream().filter(argument -> argument.contains("=")),
                    empty.stream().map(column -> column + "="))
                .toList());
    empty.forEach(column -> values.put(column, ""));
    if (values.isEmpty() && !whole) {
      throw SluiceException.invalid(
          "Say what to change, as in: sluice errors fix %s 17 qty=2".formatted(mapping.name()));
    }
    Selection selection =
        rows.selection(arguments.stream().filter(argument -> !argument.contains("=")).toList());
    return EditReport.print(
        context.output(),
        mapping,
        new ErrorEditor(context.project(), mapping, context.user())
            .fix(selection, values, whole || selection.namesOneRow()));
  }
}
