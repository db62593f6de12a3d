package io.sluice.core.rows.staged;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.RowLoader;
import io.sluice.core.rows.StoredTexts;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Brings rows that rest as JSON, in the error stack or in temporary storage, back into staging.
 * They are converted as new rows are, and matched to the source's present columns by name.
 */
public final class StoredRows {
  private final PlannedStep load;
  private final Input input;
  private final WorkTable table;

  public StoredRows(PlannedStep load, String purpose) {
    this.load = load;
    this.input = load.plan().input();
    this.table = load.table(purpose);
  }

  /**
   * Reads the rows into a table of their own, and returns their number.
   *
   * @param query over committed rows; it gives the origin columns of {@link StagedRows} in their
   *     order, then the JSON
   */
  public long read(Session session, String query) {
    return read(session, query, stored -> Json.readRow(stored.get(StoredTexts.VALUES)));
  }

  /** The same, where a row's values are worked out from all that the query gives. */
  public long read(
      Session session,
      String query,
      Function<List<@Nullable String>, Map<String, @Nullable String>> values) {
    Conversions conversions = load.dialect().conversions();
    List<Column> columns = new ArrayList<>(StagedRows.columns(load));
    for (int i = StagedRows.FIRST_VALUE; i < columns.size() && !input.arrivesAsText(); i++) {
      columns.set(i, new Column(columns.get(i).name(), conversions.text()));
    }
    table.create(session, columns);
    RowEncoder encoder = new RowEncoder(load, input.readings(), input.columns().size());
    StoredTexts texts = new StoredTexts(input.names(), input.readings(), input.arrivesAsText());
    return new RowLoader(session, table.name(), columns)
        .loadFrom(
            query,
            stored -> {
              @Nullable String[] row = encoder.encode(texts.at(stored, values.apply(stored)));
              for (int i = 0; i < StoredTexts.VALUES; i++) {
                row[i] = stored.get(i);
              }
              row[SystemColumn.DOUBT.position()] = RowEncoder.DOUBTFUL;
              return row;
            });
  }

  /** The query that gives the rows as staging has them. */
  public String staged() {
    Conversions conversions = load.dialect().conversions();
    Map<String, String> converted = new HashMap<>();
    for (int i = 0; i < input.readings().size() && !input.arrivesAsText(); i++) {
      converted.put(
          Input.value(i), conversions.restore(Input.value(i), input.readings().get(i).type()));
    }
    List<String> columns =
        StagedRows.columns(load).stream()
            .map(Column::name)
            .map(name -> converted.getOrDefault(name, name) + " as " + name)
            .toList();
    return "select %s from %s".formatted(Sql.list(columns), table);
  }

  /** The columns that some of the stored rows lack, given a query for their JSON. */
  public static Set<String> lackedBy(Session session, String query, List<String> columns) {
    Set<Set<String>> layouts = new HashSet<>();
    session.stream(
        query,
        rows -> rows.forEach(row -> layouts.add(Set.copyOf(Json.readRow(row.get(0)).keySet()))));
    Set<String> lacked = new HashSet<>();
    for (Set<String> keys : layouts) {
      Map<String, String> found = InputNames.pair(columns, keys).partners();
      columns.stream().filter(column -> !found.containsKey(column)).forEach(lacked::add);
    }
    return lacked;
  }

  public WorkTable table() {
    return table;
  }
}
