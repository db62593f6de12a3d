package io.sluice.core.database;

import org.jspecify.annotations.Nullable;

/**
 * A column of a user's table.
 *
 * @param constant the SQL of the default, where {@code fill} is {@link Fill#CONSTANT}
 */
public record TableColumn(
    String name, SqlType type, boolean nullable, Fill fill, @Nullable String constant) {

  /** The SQL of what an insert that leaves the column out gives it; null where that varies. */
  public String knownDefault(Conversions conversions) {
    String none = conversions.nullOf(type);
    return fill == Fill.CONSTANT ? "coalesce(%s, %s)".formatted(none, constant) : none;
  }

  /** Whether an insert must give it a value. */
  public boolean isMandatory() {
    return !nullable && fill == Fill.NULL;
  }

  public boolean hasKnownDefault() {
    return fill == Fill.NULL || fill == Fill.CONSTANT;
  }

  /** What the database puts in the column when an insert leaves it out. */
  public enum Fill {
    NULL,
    /** A default that is always the same, and can be evaluated without side effects. */
    CONSTANT,
    /** Any other default, such as the time. */
    VARYING,
    /** An identity, serial or auto-increment value. An explicit value may be written instead. */
    IDENTITY,
    /** A generated column, which cannot be written. */
    COMPUTED
  }
}
