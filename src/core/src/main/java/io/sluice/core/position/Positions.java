package io.sluice.core.position;

import io.sluice.core.Json;
import io.sluice.core.database.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stored positions of one step: one for each set of values that {@code per} keeps apart. */
public record Positions(Session session, String mapping, String step, Kind kind) {

  /** What a step goes by. Each has a table of what has been read. */
  public enum Kind {
    WATERMARK("watermark", "watermark_rows"),
    ONCE("once", "loaded_files");

    private final String key;
    private final String readTable;

    Kind(String key, String readTable) {
      this.key = key;
      this.readTable = readTable;
    }

    String key() {
      return key;
    }
  }

  /** {@code basis} is null for one of work schema version 1. */
  record Stored(int scope, @Nullable Basis basis, @Nullable Mark mark) {}

  List<Stored> all() {
    return session.list(
        "select scope, basis, column_name, mark, window_start, memory from %s where mapping = ? and step_name = ? and kind = ? order by scope"
            .formatted(table()),
        Positions::stored,
        mapping,
        step,
        kind.key);
  }

  /** By scope, the marks that remember all rows of their source. */
  public Map<Integer, Mark> marksWithAllRows() {
    Map<Integer, Mark> marks = new TreeMap<>();
    for (Stored stored : all()) {
      Mark mark = stored.mark();
      if (mark != null && mark.memory().allRows()) {
        marks.put(stored.scope(), mark);
      }
    }
    return marks;
  }

  /** Removes the positions that a claim makes obsolete, with what they have read. */
  public void removeObsolete(Claim claim) {
    for (int scope : claim.obsolete()) {
      remove(scope);
      session.execute(
          "delete from %s where mapping = ? and step_name = ? and scope = ?"
              .formatted(session.database().work(kind.readTable)),
          mapping,
          step,
          scope);
    }
  }

  public void save(int scope, @Nullable Basis basis, @Nullable Mark mark) {
    remove(scope);
    session.execute(
        "insert into %s (mapping, step_name, kind, scope, basis, column_name, mark, window_start, memory) values (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            .formatted(table()),
        mapping,
        step,
        kind.key,
        scope,
        basis == null ? null : Json.write(basis),
        mark == null ? null : mark.column(),
        mark == null ? null : mark.value(),
        mark == null ? null : mark.windowStart(),
        mark == null ? null : Json.write(mark.memory()));
  }

  private void remove(int scope) {
    session.execute(
        "delete from %s where mapping = ? and step_name = ? and kind = ? and scope = ?"
            .formatted(table()),
        mapping,
        step,
        kind.key,
        scope);
  }

  private static Stored stored(ResultSet row) throws SQLException {
    String basis = row.getString("basis");
    String column = row.getString("column_name");
    String memory = row.getString("memory");
    return new Stored(
        row.getInt("scope"),
        basis == null ? null : Json.read(basis, Basis.class),
        column == null
            ? null
            : new Mark(
                column,
                row.getString("mark"),
                row.getString("window_start"),
                memory == null ? Mark.Memory.UNKNOWN : Json.read(memory, Mark.Memory.class)));
  }

  private String table() {
    return session.database().work("positions");
  }
}
