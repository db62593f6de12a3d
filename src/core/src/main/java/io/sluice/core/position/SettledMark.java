package io.sluice.core.position;

import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.input.MarkedSource;
import io.sluice.core.step.Execution;
import io.sluice.spi.yaml.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The position of a {@link MarkedSource}, once the error stack has the rows that were rejected. */
record SettledMark(Execution execution) {
  String of(Session session, MarkedSource source, Section options, String read) {
    ErrorStack stack =
        ErrorStack.find(session, execution.run().mapping(), execution.step().name()).orElse(null);
    if (stack == null) {
      return source.settle(options, read, Stream.empty());
    }
    Syntax syntax = session.dialect().syntax();
    String runId = execution.run().runId();
    // Only --full reads a row again that an earlier run has stored.
    String ofThisRead =
        execution.run().request().full()
            ? ErrorStack.isOfRun(syntax, runId)
            : "run_id = " + syntax.text(runId);
    List<String> position = new ArrayList<>();
    session.stream(
        "select file_path, file_line from %s where file_line is not null and %s"
            .formatted(stack.sql(session), ofThisRead),
        rows ->
            position.add(
                source.settle(
                    options,
                    read,
                    rows.map(
                        row ->
                            new MarkedSource.Place(
                                String.valueOf(row.get(0)), Long.parseLong(row.get(1)))))));
    return position.get(0);
  }
}
