package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;

/**
 * What a step may do to its target's definition.
 *
 * @param creates whether it makes the table if there is none
 * @param copiesKeys whether that table gets the keys of the source's
 * @param evolves whether it adds columns and widens types
 */
public record Upkeep(boolean creates, boolean copiesKeys, boolean evolves) {
  static Upkeep read(Section step) {
    boolean copiesKeys =
        step.find("create")
            .filter(Value::isMap)
            .map(create -> create.section("keys").flag("keys"))
            .orElse(false);
    return new Upkeep(
        step.or("create", create -> create.isMap() || create.flag(), false),
        copiesKeys,
        step.flag("evolve"));
  }

  /** Whether the table's types were taken from rows, and so must not change those that follow. */
  public boolean followsRows() {
    return creates && evolves;
  }

  void check(LoadStep step, Strategy.Faults faults) {
    faults.refuse(
        step.file() != null && (creates || evolves),
        "'create' and 'evolve' only apply to a table. A file always has the step's columns.",
        creates ? "create" : "evolve");
    faults.refuse(
        copiesKeys && step.source().tableName().isEmpty(),
        "'create: {keys: true}' needs a 'table' source, whose keys it copies. Use 'create: true' with 'key'.",
        "create");
    faults.refuse(
        copiesKeys && step.strategy().time().isPresent(),
        "'create: {keys: true}' would leave no room for a row's versions. Use 'create: true'.",
        "create");
  }
}
