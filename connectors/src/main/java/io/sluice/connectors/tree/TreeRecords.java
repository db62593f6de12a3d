package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreeCursor.Kind;
import io.sluice.connectors.tree.TreeQuery.Field;
import io.sluice.core.input.values.StorableText;
import io.sluice.spi.source.FileRecords;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import javax.xml.validation.Schema;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a document. Where a parent's values come after its rows, a second reader runs ahead
 * to fetch them, so that no row has to wait in memory.
 */
final class TreeRecords implements FileRecords, TreeWalk.Observer {
  private final List<TreeColumn> columns;
  private final boolean numbersRows;
  private final boolean takesAnyRow;

  /** XML cannot spell a character that cannot be stored. */
  private final boolean isJson;

  private final TreeWalk walk;
  private final @Nullable TreeWalk[] scouts;
  private final Slot[][] slots;
  private final @Nullable String[] values;
  private final Kind[] kinds;
  private @Nullable String fault;
  private long number;

  /**
   * A column.
   *
   * @param spellings the paths that fill it, such as {@code id} and {@code ID}
   * @param single whether several values are a fault; otherwise they come as a JSON array
   */
  record TreeColumn(String name, List<Field> spellings, boolean single) {}

  TreeRecords(
      Document document,
      TreeQuery query,
      List<TreeColumn> columns,
      Survey.Findings findings,
      @Nullable Schema schema)
      throws IOException {
    this.columns = columns;
    this.isJson = document.syntax() == Syntax.JSON;
    this.numbersRows = findings.onOneLine();
    this.walk = new TreeWalk(document, document.open(schema), query.spine(), this, true);
    this.scouts = new TreeWalk[query.spine().size()];
    this.slots = new Slot[columns.size()][];
    this.values = new String[columns.size()];
    this.kinds = new Kind[columns.size()];
    for (int level : findings.lateLevels()) {
      List<String> spine = query.spine().subList(0, level + 1);
      scouts[level] = new TreeWalk(document, document.open(null), spine, NONE, true);
    }
    List<Field> all = new ArrayList<>();
    for (int column = 0; column < slots.length; column++) {
      all.addAll(columns.get(column).spellings());
      slots[column] =
          columns.get(column).spellings().stream().map(this::watch).toArray(Slot[]::new);
    }
    this.takesAnyRow =
        !isJson
            || all.stream()
                .filter(field -> field.level() == query.rowLevel())
                .anyMatch(
                    field -> field.steps().isEmpty() || field.steps().get(0).name().isEmpty());
  }

  private Slot watch(Field field) {
    TreeWalk scout = scouts[field.level()];
    return (scout == null ? walk : scout).watch(field);
  }

  @Override
  public void entered(int level) throws IOException {
    TreeWalk scout = scouts[level];
    if (scout != null && !scout.next(false)) {
      throw new IOException("it has changed while it was being read");
    }
  }

  @Override
  public boolean next() throws IOException {
    if (!walk.next(true)) {
      return false;
    }
    number++;
    fault = walk.breach();
    if (!takesAnyRow && walk.strayValue() != null) {
      fault = "the row is not a JSON object";
    }
    for (int column = 0; column < slots.length; column++) {
      take(column);
    }
    return true;
  }

  private void take(int column) {
    Slot slot = slots[column][0];
    int matches = 0;
    for (Slot spelling : slots[column]) {
      slot = matches == 0 ? spelling : slot;
      matches += spelling.matches();
    }
    String value = matches > 1 ? slot.values() : slot.value();
    values[column] = value;
    kinds[column] = matches > 1 ? Kind.ARRAY : slot.kind();
    if (matches > 1 && columns.get(column).single()) {
      fault =
          "%s has %d values (choose one under `fields`, as in name[1], or make them the `rows`)"
              .formatted(columns.get(column).spellings().get(0).path(), matches);
    } else if (isJson && value != null && !StorableText.isStorable(value)) {
      fault = StorableText.FAULT;
    }
  }

  @Override
  public @Nullable String value(int field) {
    return values[field];
  }

  @Override
  public boolean isTyped(int field) {
    return kinds[field] == Kind.NUMBER;
  }

  @Override
  public boolean isString(int field) {
    return kinds[field] == Kind.STRING;
  }

  @Override
  public @Nullable String malformed() {
    if (fault == null) {
      return null;
    }
    StringJoiner row = new StringJoiner(", ", fault + ": ", "").setEmptyValue(fault);
    for (int column = 0; column < values.length; column++) {
      if (values[column] != null) {
        row.add(columns.get(column).name() + "=" + values[column]);
      }
    }
    return walk.strayValue() == null ? row.toString() : fault + ": " + walk.strayValue();
  }

  @Override
  public long line() {
    return numbersRows ? number : walk.line();
  }

  @Override
  public void close() throws IOException {
    try (walk) {
      IOUtils.close((Closeable[]) scouts);
    }
  }
}
