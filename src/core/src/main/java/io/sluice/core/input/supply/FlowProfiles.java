package io.sluice.core.input.supply;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.flow.FlowPlan;
import io.sluice.core.flow.Flows;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.input.values.ColumnSpelling;
import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.FileColumn;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Sql;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Learns what those columns of a computed flow hold that are text for want of a type. */
final class FlowProfiles {
  private FlowProfiles() {}

  static List<ColumnProfile> of(
      Session session, Mapping mapping, Source.Flow node, Flows.Output output) {
    FlowPlan plan = new FlowPlan(session, mapping);
    SourceFile origin = SourceFile.of("flow " + node, new byte[0]);
    List<ColumnProfile> profiles = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < output.columns().size(); i++) {
      Column column = output.columns().get(i);
      if (column.type().sql().isEmpty()
          || (column.type().kind() == SqlType.Kind.TEXT
              && plan.isUntyped(node.node(), column.name()))) {
        profiles.add(new ColumnProfile(column.name(), output.columns().size()));
        values.add(session.dialect().conversions().asText("f.c" + (i + 1), column.type()));
      }
    }
    if (profiles.isEmpty()) {
      return profiles;
    }
    // The files' own habits are no longer known, so 1.234 alone settles nothing.
    List<FileColumn> columns =
        profiles.stream()
            .map(
                profile ->
                    new FileColumn(
                        profile, origin, Habit.ANY_LANGUAGE, ColumnSpelling.STANDARD, null))
            .toList();
    session.stream(
        "select %s from (%s) f where f.sl_fault is null"
            .formatted(Sql.list(values), output.query()),
        rows ->
            rows.forEach(
                row ->
                    IntStream.range(0, columns.size())
                        .forEach(
                            i -> columns.get(i).add(row.get(i), FileColumn.Form.COMPUTED, 0))));
    Set<DecimalMark> shown =
        columns.stream().flatMap(column -> column.shownMark().stream()).collect(Collectors.toSet());
    columns.forEach(column -> column.settle(shown));
    return profiles;
  }
}
