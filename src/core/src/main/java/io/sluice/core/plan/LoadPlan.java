package io.sluice.core.plan;

import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A load step resolved against the catalog and the run's parameters. It is stored with the run, so
 * that every phase, on any worker, works from the same one.
 *
 * @param targetRows where the target's rows are read: in a dry run, perhaps from a stand-in
 * @param meetsStandIn whether any table's are
 * @param bare whether staging lacks columns that would be null in all its rows. It always has the
 *     rows' numbers and values, and gets the rest before a row comes from the error stack.
 * @param extras the other columns that bare staging has
 * @param order the sort keys of {@code order_by}, over staged rows
 * @param updated the columns that an update writes
 * @param compared those of them that can cause one
 * @param cleared under {@code clear_target.where}, the condition for the target rows that go
 */
public record LoadPlan(
    TableShape target,
    TableName targetRows,
    boolean meetsStandIn,
    Input input,
    boolean bare,
    List<String> extras,
    List<String> order,
    Transform transform,
    Keys keys,
    Checks checks,
    List<String> updated,
    List<String> compared,
    @Nullable String cleared,
    @Nullable SoftDelete softDelete) {

  // A plan that version 1 of the work schema stored has no extras.
  public LoadPlan {
    extras = Objects.requireNonNullElse(extras, List.of());
  }

  /** Every rule, in the order in which a row's reasons are given. */
  public List<Rule> rules() {
    List<Rule> rules = new ArrayList<>(transform.rules());
    rules.addAll(checks.rowRules());
    checks.uniques().forEach(unique -> rules.add(unique.rule()));
    checks.selfReferences().forEach(reference -> rules.add(reference.rule()));
    rules.add(checks.refused());
    rules.removeIf(rule -> !rule.hasReason());
    return rules;
  }

  public LoadPlan withBare(boolean isBare) {
    return withStaging(isBare, List.of());
  }

  public LoadPlan bareExcept(List<String> columns) {
    return withStaging(true, columns);
  }

  private LoadPlan withStaging(boolean isBare, List<String> withExtras) {
    return new LoadPlan(
        target,
        targetRows,
        meetsStandIn,
        input,
        isBare,
        withExtras,
        order,
        transform,
        keys,
        checks,
        updated,
        compared,
        cleared,
        softDelete);
  }

  /** The name of the input column that a user wrote. */
  public Optional<String> inputColumn(String written) {
    return Planning.named(input.names(), Function.identity(), written);
  }

  public boolean referencesItself() {
    return !checks.selfReferences().isEmpty();
  }
}
