package io.sluice.core.database;

/** A table's schema and name, spelled exactly as the catalog has them. */
public record TableName(String schema, String name) {
  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
