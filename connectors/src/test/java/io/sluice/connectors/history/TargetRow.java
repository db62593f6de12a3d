package io.sluice.connectors.history;

import org.jspecify.annotations.Nullable;

/** A row of the target. */
record TargetRow(
    @Nullable Integer id,
    @Nullable Integer qty,
    @Nullable Integer store,
    @Nullable Integer code,
    @Nullable Integer day) {
  static TargetRow of(Row row, @Nullable Integer day) {
    return new TargetRow(
        row.key(), Row.number(row.qty()), Row.number(row.store()), Row.number(row.code()), day);
  }

  @Override
  public String toString() {
    return id + "|" + qty + "|" + store + "|" + code + "|" + day;
  }
}
