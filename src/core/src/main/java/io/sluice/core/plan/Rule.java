package io.sluice.core.plan;

import io.sluice.core.Json;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Keyword;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One way for a row to be bad. A judged row carries the marks of the rules that it breaks in {@code
 * sl_faults}, and their reasons in {@code sl_reasons}; both are null for a valid row.
 *
 * @param number unique within the plan
 * @param description what {@code plan} shows
 * @param condition SQL that holds for a row that breaks it
 * @param message SQL for the reason's message
 * @param repeatsDatabase whether the target would refuse the row by itself
 * @param nodeKind the kind of reason that a flow's node gives
 */
public record Rule(
    int number,
    Kind kind,
    String name,
    List<String> columns,
    List<String> inputs,
    String description,
    String condition,
    String message,
    boolean repeatsDatabase,
    @Nullable String nodeKind) {

  public Rule(
      int number,
      Kind kind,
      String name,
      List<String> columns,
      List<String> inputs,
      String description,
      String condition,
      String message,
      boolean repeatsDatabase) {
    this(
        number,
        kind,
        name,
        columns,
        inputs,
        description,
        condition,
        message,
        repeatsDatabase,
        null);
  }

  /** The kinds of reason. */
  public enum Kind implements Keyword {
    MALFORMED,
    TYPE,
    NOT_NULL,
    CHECK,
    UNIQUE,
    FOREIGN_KEY,
    LOOKUP,
    DATABASE,
    /** A flow's node has rejected the row, and says itself of what kind its reason is. */
    NODE
  }

  /** The kind of its reason, as stewards see it. */
  public String kindName() {
    return nodeKind == null ? kind.keyword() : nodeKind;
  }

  /** Whether it gives a reason. The one that spoils all of a flow's bad rows does not. */
  public boolean hasReason() {
    return kind != Kind.NODE || nodeKind != null;
  }

  /** The column in which a row has the database's message, if it was refused under this rule. */
  public static String refusal(int number) {
    return "sl_refused" + number;
  }

  /** The rule for rows that the database has been found to refuse. */
  static Rule refused(
      int number, String name, List<String> columns, List<String> inputs, String description) {
    return new Rule(
        number,
        Kind.DATABASE,
        name,
        columns,
        inputs,
        description,
        refusal(number) + " is not null",
        refusal(number),
        false);
  }

  public Rule where(String newCondition, String newMessage) {
    return new Rule(
        number,
        kind,
        name,
        columns,
        inputs,
        description,
        newCondition,
        newMessage,
        repeatsDatabase,
        nodeKind);
  }

  public String mark() {
    return "," + number + ",";
  }

  /** That a judged row breaks it. */
  public String isMarked() {
    return "sl_faults like '%" + mark() + "%'";
  }

  /** Its reason as JSON, after a comma. */
  public String reason(Texts texts) {
    String opening =
        ",{\"kind\":%s,\"check\":%s,\"columns\":%s,\"inputs\":%s,\"message\":"
            .formatted(
                Json.write(kindName()), Json.write(name), Json.write(columns), Json.write(inputs));
    return texts.concat(
        texts.literal(opening), texts.dialect().syntax().jsonString(message), texts.literal("}"));
  }

  /** Its kind and name as JSON, after a comma. */
  public String label() {
    return ",{\"kind\":%s,\"check\":%s}".formatted(Json.write(kindName()), Json.write(name));
  }

  public static String anyBroken(List<Rule> rules) {
    return Sql.or(rules.stream().map(Rule::condition).toList());
  }

  /** The given text of each broken rule, joined; it is worked out for bad rows only. */
  public static String collect(List<Rule> rules, Texts texts, Function<Rule, String> text) {
    List<String> parts =
        rules.stream().map(rule -> Sql.when(rule.condition(), text.apply(rule))).toList();
    return parts.isEmpty() ? texts.none() : texts.dialect().syntax().concat(parts);
  }
}
