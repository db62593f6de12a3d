package io.sluice.core.database;

import io.sluice.core.SluiceException;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.SqlText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A run's parameters and {@code :run_id}, put into users' SQL as typed constants. Unlike bound
 * values, constants work in every statement, and let the planner see them; {@link Syntax#text} is
 * the one place that keeps them values.
 */
public record Parameters(Map<String, ParameterValue> values) {

  /** These values and the run's id. */
  public static Parameters of(String runId, Map<String, ParameterValue> declared) {
    Map<String, ParameterValue> values = new LinkedHashMap<>(declared);
    values.put("run_id", new ParameterValue("text", runId));
    return new Parameters(values);
  }

  /** A statement with its parameters' values. */
  public String statement(Session session, String sql) {
    return fill(session, SqlText.of(sql, session.dialect().syntax().lexicon()));
  }

  /** A query or expression with its parameters' values, fit to stand inside other SQL. */
  public String nested(Session session, String sql) {
    Syntax syntax = session.dialect().syntax();
    return fill(session, SqlText.of(syntax.strict(sql), syntax.lexicon()).nestable());
  }

  private String fill(Session session, SqlText sql) {
    Map<String, String> constants = new HashMap<>();
    return sql.withParameters(
        name -> constants.computeIfAbsent(name, key -> constant(session, key)));
  }

  /** The value of a name that SQL uses. */
  public ParameterValue value(String name) {
    ParameterValue value = values.get(name);
    if (value == null) {
      throw SluiceException.invalid(
          "The SQL uses :%s, which is not declared under params. Known: %s"
              .formatted(name, String.join(", ", values.keySet())));
    }
    return value;
  }

  private String constant(Session session, String name) {
    ParameterValue value = value(name);
    Conversions conversions = session.dialect().conversions();
    SqlType type =
        conversions
            .type(session, value.type())
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "The parameter %s has the unknown type '%s'. Use a SQL type, such as text, integer or date"
                            .formatted(name, value.type())));
    String text = value.text();
    return "(" + (text == null ? conversions.nullOf(type) : conversions.literal(text, type)) + ")";
  }
}
