package io.sluice.app.steward;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.errorstack.edits.ErrorReader;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.errorstack.edits.Selection;
import io.sluice.core.mapping.Mapping;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Show the open rows with their reasons, oldest first.")
final class ListCommand implements SluiceCommand {
  @Mixin MappingArgument mappingArgument;
  @Mixin Filters filters;
  @Mixin Paging paging;

  @Option(names = "--after", paramLabel = "ID", description = "Start behind the row with this id.")
  @Nullable String after;

  @Override
  public ExitStatus run(Context context) {
    Mapping mapping = mappingArgument.in(context);
    Selection selection = filters.toRead();
    ErrorReader reader = new ErrorReader(context.project());
    long start = after == null ? 0 : Selection.id(after);
    Output output = context.output();
    long limit = paging.limit(output);
    // Whatever is wrong with the selection is refused here, before a document has begun.
    boolean none = reader.page(mapping, selection, start, 1).rows().isEmpty();
    if (output.json()) {
      JsonArrays.stream(
          output,
          item ->
              reader.forEach(
                  mapping, selection, start, limit, row -> item.accept(ErrorJson.row(row))));
    } else if (none) {
      output.line(
          !selection.isNarrowed() && selection.states().equals(Selection.LISTED_STATES)
              ? "No open rows."
              : "No row matches.");
    } else {
      AtomicLong last = new AtomicLong();
      reader.forEach(
          mapping,
          selection,
          start,
          limit,
          row -> {
            print(output, row);
            last.set(row.id());
          });
      if (!reader.page(mapping, selection, last.get(), 1).rows().isEmpty()) {
        output.line("There are more: add --after %d, or a higher --limit.".formatted(last.get()));
      }
    }
    return ExitStatus.OK;
  }

  private static void print(Output output, ErrorRow row) {
    output.line(ShowCommand.headline(row));
    output.line("    " + Words.values(row.values()));
    ShowCommand.printReasons(output, row.reasons());
  }
}
