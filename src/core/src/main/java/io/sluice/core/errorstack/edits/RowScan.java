package io.sluice.core.errorstack.edits;

import io.sluice.core.database.Batch;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.Reason;
import io.sluice.core.sql.Sql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads selected rows in the order of their ids. It fetches a batch at a time and holds no result
 * open, so the session is free for writing between two rows.
 */
final class RowScan {

  private static final int GROWTH = 8;
  private static final long WIDEST_WALK = 100_000;
  private static final long WIDEST_RANGE = 2_000_000;

  private final Session session;
  private final Selection selection;
  private final List<Cursor> cursors = new ArrayList<>();

  private record Sized(long id, long characters) {}

  /**
   * Fetches nothing yet.
   *
   * @param after the id behind which to start
   * @param wanted how many rows the caller expects to read
   */
  RowScan(Session session, List<ErrorStack> stacks, Selection selection, long after, long wanted) {
    this.session = session;
    this.selection = selection;
    for (ErrorStack stack : stacks) {
      RowSearch search = RowSearch.of(session, stack, selection);
      long batch = Math.min(wanted, Batch.ROWS);
      if (search.possible().isEmpty() && wanted <= Batch.ROWS) {
        // The index on (state, id) gives rows in order only for one state at a time.
        for (ErrorState state : selection.states()) {
          cursors.add(new Cursor(stack, Set.of(state), isIn(state), after, batch));
        }
      } else {
        cursors.add(
            new Cursor(stack, selection.states(), search.among(selection.states()), after, batch));
      }
    }
  }

  private static String isIn(ErrorState state) {
    return "state = '" + state.label() + "'";
  }

  /** The next row, or null after the last. */
  @Nullable ErrorRow next() {
    Cursor first = null;
    for (Cursor cursor : cursors) {
      if (cursor.fill()
          && (first == null || cursor.rows.getFirst().id() < first.rows.getFirst().id())) {
        first = cursor;
      }
    }
    return first == null ? null : first.rows.removeFirst();
  }

  /** Gives the next rows to the consumer, and returns how many there were. */
  long forEach(long limit, Consumer<ErrorRow> consumer) {
    long given = 0;
    for (; given < limit; given++) {
      ErrorRow row = next();
      if (row == null) {
        break;
      }
      consumer.accept(row);
    }
    return given;
  }

  /**
   * The rows of one stack in some states. It asks for one range of ids at a time, a wider one when
   * the last had too few rows. Without that bound, planners read the whole table for the first
   * fifty. Where rows prove rare, it has the widest range searched in no order, which a database
   * can share among its cores.
   */
  private final class Cursor {
    private final ErrorStack stack;
    private final Set<ErrorState> states;
    private final String condition;
    private final Deque<ErrorRow> rows = new ArrayDeque<>();
    private final Deque<List<Long>> unread = new ArrayDeque<>();
    private long after;
    private long batch;
    private long range;
    private boolean exhausted;
    private boolean rare;
    private String lastReasonsJson = "[]";
    private List<Reason> lastReasons = List.of();

    Cursor(ErrorStack stack, Set<ErrorState> states, String condition, long after, long batch) {
      this.stack = stack;
      this.states = states;
      this.condition = condition;
      this.after = after;
      this.batch = batch;
      this.range = batch * GROWTH;
    }

    /** Returns whether there is another row. */
    boolean fill() {
      while (rows.isEmpty() && !(exhausted && unread.isEmpty())) {
        if (!unread.isEmpty()) {
          read(unread.removeFirst());
        } else if (selection.ids().isEmpty()) {
          fetchNextRange();
        } else {
          exhausted = !fetch(Long.MAX_VALUE);
        }
      }
      return !rows.isEmpty();
    }

    private void fetchNextRange() {
      long last = after + Math.max(range, 2 * batch);
      if (fetch(last)) {
        rare = false;
        return;
      }
      long next =
          states.stream()
              .mapToLong(
                  state ->
                      session.number(
                          "select min(id) from %s where %s and id > %d"
                              .formatted(stack.sql(session), isIn(state), last)))
              .filter(id -> id > 0)
              .min()
              .orElse(0);
      exhausted = next == 0;
      after = next - 1;
      rare = range * GROWTH > WIDEST_WALK;
      range = rare ? WIDEST_RANGE : range * GROWTH;
    }

    /**
     * Finds the next ids, in groups that fit in memory, and says if more may follow up to the last.
     */
    private boolean fetch(long last) {
      String table = stack.sql(session);
      String among =
          "%s where id > %s and id <= %s and %s".formatted(table, after, last, condition);
      List<Sized> found =
          session.list(
              "select id, char_length(row_values) from "
                  + (rare
                      ? "(select id as found from %s order by id + 0 limit %s) firsts join %s on id = found order by id"
                          .formatted(among, batch, table)
                      : among + " order by id limit " + batch),
              row -> new Sized(row.getLong(1), row.getLong(2)));
      Batch<Long> groups = new Batch<>(unread::add);
      for (Sized row : found) {
        after = row.id();
        groups.add(row.id(), row.characters());
      }
      groups.flush();
      boolean full = found.size() == batch;
      if (full) {
        batch = Math.min(batch * GROWTH, Batch.ROWS);
      }
      return full;
    }

    /** Neighbours mostly have the same. */
    private List<Reason> reasons(String json) {
      if (!json.equals(lastReasonsJson)) {
        lastReasons = List.copyOf(Reason.listOf(json));
        lastReasonsJson = json;
      }
      return lastReasons;
    }

    private void read(List<Long> ids) {
      long first = ids.get(0);
      long last = ids.get(ids.size() - 1);
      List<String> conditions =
          new ArrayList<>(List.of("id >= " + first, "id <= " + last, condition));
      if (last - first >= ids.size()) {
        conditions.add(
            "id in (%s)".formatted(Sql.list(ids.stream().map(String::valueOf).toList())));
      }
      session
          .list(
              "select %s from %s where %s order by id"
                  .formatted(
                      ErrorRow.COLUMNS, stack.sql(session), String.join(" and ", conditions)),
              row -> ErrorRow.read(stack.step(), row, this::reasons))
          .stream()
          .filter(selection::matches)
          .forEach(rows::add);
    }
  }
}
