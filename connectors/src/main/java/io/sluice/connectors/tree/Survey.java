package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreeCursor.Kind;
import io.sluice.connectors.tree.TreePath.Step;
import io.sluice.connectors.tree.TreeQuery.Field;
import io.sluice.core.input.file.FileLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A first pass over a document. It finds the values that rows have of their own, and the parents
 * whose values come after some of their rows.
 */
final class Survey implements TreeWalk.Observer {
  private static final int NAMES_SHOWN = 12;

  private final Document document;
  private final TreeQuery query;
  private final TreeCursor cursor;
  private final TreeWalk walk;
  private final Map<Field, Slot> declared = new LinkedHashMap<>();
  private final Map<Field, Slot> found = new LinkedHashMap<>();
  private final Map<String, Field> children = new HashMap<>();
  private final Map<String, Field> attributes = new HashMap<>();
  private final Set<Integer> lateLevels = new TreeSet<>();
  private final long[] rowsBeforeParent;

  /** The deepest level that was entered, and the names within that are not the spine's. */
  private int deepest = -1;

  private final Set<String> namesInDeepest = new LinkedHashSet<>();
  private int deepestReached = -1;
  private long rows;
  private long firstLine;
  private boolean onOneLine = true;
  private boolean anyRowIsValue;

  /** Set while a row is noted down that may turn out to be one value. */
  private @Nullable Integer mark;

  /**
   * What the pass has shown.
   *
   * @param own the rows' children and attributes that hold values
   * @param leftOut those that hold none
   * @param unmatched the declared fields that no row has
   * @param onOneLine whether lines cannot tell the rows apart
   */
  record Findings(
      List<Field> own,
      List<Field> leftOut,
      List<Field> unmatched,
      Set<Integer> lateLevels,
      long rows,
      boolean onOneLine) {}

  private Survey(Document document, TreeQuery query) throws IOException {
    this.document = document;
    this.query = query;
    this.cursor = document.open(null);
    this.walk = new TreeWalk(document, cursor, query.spine(), this, false);
    this.rowsBeforeParent = new long[query.spine().size()];
    query.fields().forEach(field -> declared.put(field, walk.watch(field)));
  }

  static Findings of(Document document, TreeQuery query, long mostRows) throws IOException {
    Survey survey = new Survey(document, query);
    try (TreeWalk walk = survey.walk) {
      while (survey.rows < mostRows && walk.next(true)) {
        survey.firstLine = survey.rows++ == 0 ? walk.line() : survey.firstLine;
        survey.onOneLine &= walk.line() == survey.firstLine;
        survey.anyRowIsValue |= survey.endNote() != null;
      }
    }
    return survey.findings();
  }

  @Override
  public void entered(int level) {
    rowsBeforeParent[level] = rows;
    if (level > deepest) {
      deepest = level;
      namesInDeepest.clear();
    }
    if (level == query.rowLevel() && children.isEmpty() && cursor.kind() != Kind.OBJECT) {
      mark = cursor.note();
    }
    for (int i = 0; level == query.rowLevel() && i < cursor.attributes(); i++) {
      discover(attributes, cursor.attributeName(i), "@");
    }
  }

  @Override
  public void reached(int level) {
    deepestReached = Math.max(deepestReached, level);
  }

  @Override
  public void passed(int level, String name, boolean filledSlots) {
    if (level == deepest + 1 && namesInDeepest.size() < NAMES_SHOWN) {
      namesInDeepest.add(name);
    }
    if (filledSlots && rows > rowsBeforeParent[level - 1]) {
      lateLevels.add(level - 1);
    }
  }

  @Override
  public void inRow() {
    endNote();
    discover(children, cursor.name(), "");
  }

  private @Nullable String endNote() {
    Integer started = mark;
    mark = null;
    return started == null ? null : cursor.noted(started);
  }

  private void discover(Map<String, Field> known, @Nullable String name, String prefix) {
    if (name == null || known.containsKey(name) || name.isBlank()) {
      return;
    }
    if (found.size() == FileLimits.COLUMNS) {
      throw FileLimits.tooManyColumns(document.file());
    }
    String path = prefix + name;
    Field field = new Field(name.strip(), path, query.rowLevel(), List.of(Step.named(path)));
    known.put(name, field);
    found.put(field, walk.watch(field));
  }

  private Findings findings() {
    // An empty array or null says that there are no rows. A missing name may be a slip.
    if (rows == 0 && deepestReached <= deepest) {
      throw document.file().fault(missingRows());
    }
    List<Field> own = new ArrayList<>(found.keySet());
    own.removeIf(field -> !found.getOrDefault(field, new Slot()).everHeldValue());
    String rowName = query.spine().get(query.rowLevel());
    if (anyRowIsValue && children.isEmpty() && !rowName.isEmpty()) {
      own.add(new Field(rowName, ".", query.rowLevel(), List.of()));
    }
    List<Field> unmatched =
        declared.entrySet().stream()
            .filter(field -> rows > 0 && !field.getValue().everMatched())
            .map(Map.Entry::getKey)
            .toList();
    List<Field> leftOut = found.keySet().stream().filter(field -> !own.contains(field)).toList();
    return new Findings(own, leftOut, unmatched, lateLevels, rows, onOneLine && rows > 1);
  }

  private String missingRows() {
    String place = String.join("/", query.spine().subList(0, deepest + 1)).replaceFirst("^/", "");
    if (deepest < 0 && namesInDeepest.isEmpty()) {
      return "the file is empty.";
    }
    return "`rows: %s` matches nothing: %s has %s, and no %s."
        .formatted(
            query.rows(),
            place.isEmpty() ? "the document" : "/" + place,
            namesInDeepest.isEmpty() ? "nothing in it" : String.join(", ", namesInDeepest),
            query.spine().get(deepest + 1));
  }
}
