package io.sluice.core.rows;

import io.sluice.core.database.BulkLoader;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table and fills it. An optional column joins the table only once a row has a value for
 * it, since a column of nulls costs nearly as much to write and to check as any other.
 */
public final class SparseLoad implements BulkLoader.Load {
  /** In the measure of {@link BulkLoader#sizeOf}. So many rows wait, and share one change. */
  private static final int LOOK_AHEAD = 1_000_000;

  /** The load must pause for each change, so the last one adds all that is left. */
  private static final int MOST_CHANGES = 5;

  private final Session session;
  private final TableName table;
  private final List<Column> columns;
  private final BitSet unseen = new BitSet();
  private final List<@Nullable String[]> waiting = new ArrayList<>();
  private long waitingSize;
  private int changes;

  /** For each of the table's columns, its place in a row. */
  private int[] places = {};

  /** Open from the start: a server may cut off a transaction that idles while a source is slow. */
  private BulkLoader.Load load;

  public SparseLoad(
      Session session,
      TableName table,
      Workspace.Durability durability,
      List<Column> columns,
      Predicate<Column> isOptional) {
    this.session = session;
    this.table = table;
    this.columns = List.copyOf(columns);
    for (int i = 0; i < columns.size(); i++) {
      unseen.set(i, isOptional.test(columns.get(i)));
    }
    session.dialect().workspace().create(session, table, placeSeenColumns(), durability);
    load = open();
  }

  /** The columns that the table has, in its order. */
  public List<Column> stored() {
    return columnsAt(places);
  }

  @Override
  public void add(@Nullable String[] values) {
    if (!see(values) && waiting.isEmpty()) {
      load.add(narrowed(values));
      return;
    }
    waiting.add(values.clone());
    waitingSize += BulkLoader.sizeOf(values);
    if (waitingSize >= LOOK_AHEAD) {
      widen();
    }
  }

  @Override
  public void finish() {
    if (!waiting.isEmpty()) {
      widen();
    }
    load.finish();
  }

  @Override
  public void close() {
    load.close();
  }

  /** Says whether the row has the first value of any column. */
  private boolean see(@Nullable String[] values) {
    boolean any = false;
    for (int i = unseen.nextSetBit(0); i >= 0; i = unseen.nextSetBit(i + 1)) {
      if (values[i] != null) {
        unseen.clear(i);
        any = true;
      }
    }
    return any;
  }

  private void widen() {
    load.finish();
    load.close();
    if (++changes == MOST_CHANGES) {
      unseen.clear();
    }
    session.dialect().workspace().addColumns(session, table, placeSeenColumns());
    load = open();
    waiting.forEach(row -> load.add(narrowed(row)));
    waiting.clear();
    waitingSize = 0;
  }

  private BulkLoader.Load open() {
    return session.dialect().bulkLoader().openNew(session, table, stored());
  }

  /** Puts the columns that are new after the table's others, and returns them. */
  private List<Column> placeSeenColumns() {
    BitSet added = new BitSet();
    added.set(0, columns.size());
    added.andNot(unseen);
    IntStream.of(places).forEach(added::clear);
    places = IntStream.concat(IntStream.of(places), added.stream()).toArray();
    return columnsAt(added.stream().toArray());
  }

  private List<Column> columnsAt(int[] chosen) {
    return IntStream.of(chosen).mapToObj(columns::get).toList();
  }

  private @Nullable String[] narrowed(@Nullable String[] values) {
    @Nullable String[] row = new String[places.length];
    for (int i = 0; i < places.length; i++) {
      row[i] = values[places[i]];
    }
    return row;
  }
}
