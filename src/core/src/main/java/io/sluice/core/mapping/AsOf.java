package io.sluice.core.mapping;

import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.Optional;

/**
 * Narrows a lookup to the version that held at a row's time.
 *
 * @param at an input column, or a parameter with its colon
 * @param from the table's column in which a version starts
 * @param to the one before which it ends
 */
public record AsOf(String at, String from, String to) {
  public static AsOf read(Value value) {
    Section asOf = value.section("at", "from", "to");
    return new AsOf(
        asOf.required("at").text().strip(),
        asOf.required("from").text(),
        asOf.required("to").text());
  }

  public Optional<String> input() {
    return Optional.of(at).filter(unused -> parameter().isEmpty());
  }

  public Optional<String> parameter() {
    return Optional.of(at).filter(text -> text.matches(":\\w+"));
  }

  /**
   * The type in which times are compared. A time of day lies within the day on which a version
   * starts.
   */
  public static SqlType comparedAs(Session session, SqlType from, SqlType at) {
    return from.kind() == SqlType.Kind.DATE && at.kind() != SqlType.Kind.DATE
        ? session.dialect().conversions().type(session, "timestamp").orElse(from)
        : from;
  }
}
