package io.sluice.connectors.tree;

import io.sluice.connectors.tree.TreePath.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The rows and fields that a source asks of a document, in the terms of its syntax.
 *
 * @param spine the names from the document down to a row
 */
record TreeQuery(String rows, List<String> spine, List<Field> fields) {
  /** The name of what has none in JSON: a document's value, and an array's items. */
  static final String UNNAMED = "";

  /**
   * A column.
   *
   * @param level the place in the spine of the element from which its steps lead
   * @param steps in XML, the last may be an attribute, with its {@code @}
   */
  record Field(String name, String path, int level, List<Step> steps) {}

  /**
   * Resolves the paths.
   *
   * @throws IllegalArgumentException with a sentence that says what is wrong
   */
  static TreeQuery of(Syntax syntax, String rows, Map<String, String> fields) {
    List<String> spine = new ArrayList<>(syntax == Syntax.JSON ? List.of(UNNAMED) : List.of());
    int top = spine.size();
    TreePath path = parse("rows", rows);
    for (Step step : path.steps()) {
      spine.add(syntax.name(step.name()));
    }
    if (spine.isEmpty()
        || path.ups() > 0
        || !path.steps().stream().allMatch(step -> step.isPlain() && !syntax.isAttribute(step))) {
      throw new IllegalArgumentException(
          "`rows: %s` must be names from the top down, such as /orders/order. Choose among rows with `filter`."
              .formatted(rows));
    }
    List<Field> resolved = new ArrayList<>();
    fields.forEach((name, text) -> resolved.add(field(syntax, spine, top, name, text)));
    return new TreeQuery(rows, List.copyOf(spine), List.copyOf(resolved));
  }

  private static Field field(Syntax syntax, List<String> spine, int top, String name, String text) {
    TreePath path = parse(name, text);
    List<Step> steps = syntax.steps(path.steps());
    int level = (path.absolute() ? top : spine.size()) - 1 - path.ups();
    while (level >= -1
        && level + 1 < spine.size()
        && !steps.isEmpty()
        && steps.get(0).name().equals(spine.get(level + 1))) {
      boolean picks =
          !steps.get(0).isPlain() || (steps.size() > 1 && steps.get(1).name().equals(UNNAMED));
      if (picks || !path.absolute()) {
        throw wrong(name, text, "leads back into the rows. A row can take nothing from another");
      }
      steps = steps.subList(1, steps.size());
      level++;
    }
    if (level < 0) {
      throw wrong(name, text, "leads out of the document");
    }
    if (steps.isEmpty() && level < spine.size() - 1) {
      throw wrong(name, text, "is what holds the rows. Name a value in it");
    }
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (syntax.isAttribute(step) && (i < steps.size() - 1 || !step.isPlain())) {
        throw wrong(name, text, "must end with its attribute");
      }
      if (syntax == Syntax.JSON && step.attribute() != null) {
        throw wrong(name, text, "tests an attribute, which JSON does not have");
      }
    }
    return new Field(name, text, level, steps);
  }

  private static TreePath parse(String key, String text) {
    try {
      return TreePath.parse(text);
    } catch (IllegalArgumentException e) {
      throw wrong(key, text, String.valueOf(e.getMessage()));
    }
  }

  private static IllegalArgumentException wrong(String key, String path, String why) {
    return new IllegalArgumentException("`%s: %s` %s.".formatted(key, path, why));
  }

  int rowLevel() {
    return spine.size() - 1;
  }
}
