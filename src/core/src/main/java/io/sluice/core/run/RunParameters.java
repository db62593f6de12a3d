package io.sluice.core.run;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.file.DocumentReference;
import io.sluice.core.input.values.StoredValues;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Placeholders;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.SqlText;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks the values of a mapping's parameters. */
public final class RunParameters {
  private static final int LONGEST_VALUE = 100_000;

  private RunParameters() {}

  /** Reads {@code name=value} arguments. A value may be empty, or hold more equals signs. */
  public static Map<String, String> parse(List<String> arguments) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String argument : arguments) {
      int equals = argument.indexOf('=');
      if (equals < 1) {
        throw SluiceException.invalid("--param takes name=value, but got '%s'".formatted(argument));
      }
      String name = argument.substring(0, equals).strip();
      if (values.put(name, argument.substring(equals + 1)) != null) {
        throw SluiceException.invalid("The parameter '%s' is given twice".formatted(name));
      }
    }
    return values;
  }

  /** Every parameter in its canonical text. One that has no value and no default is invalid. */
  public static Map<String, ParameterValue> all(
      Database database, Mapping mapping, Map<String, String> given, LocalDate day) {
    return requiring(mapping.params().keySet(), mapping, known(database, mapping, given, day));
  }

  /**
   * As {@link #all}, but open rows have their own values, so only the SQL steps and the file
   * targets of a replay need any. The others are null.
   */
  public static Map<String, ParameterValue> ofReplay(
      Database database, Mapping mapping, Map<String, String> given, LocalDate day) {
    Set<String> needed = new HashSet<>();
    for (Step step : mapping.steps()) {
      if (step instanceof SqlStep sql && sql.onReplay()) {
        needed.addAll(SqlText.of(sql.sql(), database.dialect().syntax().lexicon()).parameters());
      }
    }
    mapping.loadSteps().stream()
        .flatMap(step -> Stream.ofNullable(step.file()))
        .forEach(file -> Placeholders.in(file.path()).forEach(needed::add));
    return requiring(needed, mapping, known(database, mapping, given, day));
  }

  private static Map<String, ParameterValue> requiring(
      Set<String> needed, Mapping mapping, Map<String, ParameterValue> values) {
    mapping
        .params()
        .forEach(
            (name, declared) ->
                values.putIfAbsent(name, new ParameterValue(declared.type(), null)));
    for (String name : mapping.params().keySet()) {
      if (needed.contains(name) && Objects.requireNonNull(values.get(name)).text() == null) {
        if (mapping.documents().contains(name)) {
          throw SluiceException.invalid(
              "Mapping '%1$s' reads the document in the variable '%2$s', which is not set. Start its process with that variable, give a template the parameters {%2$s: %2$s}, or give the reference with --param %2$s=JSON"
                  .formatted(mapping.name(), name));
        }
        throw SluiceException.invalid(
            "Mapping '%s' needs the parameter '%s', which has no default. Give it with --param %s=VALUE, or in the variable 'params'"
                .formatted(mapping.name(), name, name));
      }
    }
    return values;
  }

  /** The parameters that are given or have a default. An unknown name or bad value is invalid. */
  public static Map<String, ParameterValue> known(
      Database database, Mapping mapping, Map<String, String> given) {
    return known(database, mapping, given, mapping.triggers().dayAt(database.clock().instant()));
  }

  private static Map<String, ParameterValue> known(
      Database database, Mapping mapping, Map<String, String> given, LocalDate day) {
    for (String name : given.keySet()) {
      if (!mapping.params().containsKey(name)) {
        throw SluiceException.invalid(
            "Mapping '%s' has no parameter '%s'. %s"
                .formatted(
                    mapping.name(), name, Suggestions.suggest(name, mapping.params().keySet())));
      }
    }
    Map<String, ParameterValue> values = new LinkedHashMap<>();
    mapping
        .params()
        .forEach(
            (name, declared) -> {
              Origin origin = mapping.origin().at("params", name);
              SqlType type =
                  database
                      .read(
                          session -> session.dialect().conversions().type(session, declared.type()))
                      .orElseThrow(
                          () ->
                              origin.invalid(
                                  "The parameter '%s' has the unknown type '%s'. Use a SQL type, such as text, integer or date."
                                      .formatted(name, declared.type())));
              String text = given.getOrDefault(name, declared.defaultValue());
              if (text == null) {
                return;
              }
              if (text.length() > LONGEST_VALUE || text.indexOf('\0') >= 0) {
                throw SluiceException.invalid(
                    "The parameter '%s' may have at most %d characters, and no NUL"
                        .formatted(name, LONGEST_VALUE));
              }
              if (mapping.documents().contains(name)) {
                var unused = DocumentReference.listOf(name, text);
              }
              String canonical =
                  canonical(database, declared.on(day, text), type)
                      .orElseThrow(
                          () -> {
                            String fault =
                                "The parameter '%s' has the type %s, which '%s' does not fit.%s"
                                    .formatted(name, declared.type(), text, example(type));
                            return given.containsKey(name)
                                ? SluiceException.invalid(fault)
                                : origin.invalid(fault);
                          });
              Placeholders.requireFit(mapping, name, canonical);
              values.put(name, new ParameterValue(declared.type(), canonical));
            });
    return values;
  }

  /**
   * The values as conditions read them: integers, floats and booleans as such, the rest as text.
   */
  public static Map<String, @Nullable Object> asJson(
      Session session, Map<String, ParameterValue> values) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          String text = value.text();
          SqlType type = session.dialect().conversions().type(session, value.type()).orElseThrow();
          json.put(name, text == null ? null : asJson(text, type));
        });
    return json;
  }

  private static Object asJson(String text, SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.valueOf(text);
      case INTEGER -> new BigInteger(text);
      case FLOAT -> Character.isDigit(text.charAt(text.length() - 1)) ? Double.valueOf(text) : text;
      case TIMESTAMP -> text.replace(' ', 'T');
      case TIMESTAMP_WITH_ZONE -> text.replace(' ', 'T').replace("+00", "Z");
      default -> text;
    };
  }

  private static Optional<String> canonical(Database database, String text, SqlType type) {
    if (type.kind() != SqlType.Kind.OTHER) {
      return Optional.ofNullable(StoredValues.convert(text, type));
    }
    // A plain cast, since the work schema and its routines may not exist yet.
    Conversions conversions = database.dialect().conversions();
    try {
      return database.read(
          session ->
              session.first(
                  "select " + conversions.asText(conversions.literal(text, type), type),
                  row -> row.getString(1)));
    } catch (DatabaseException e) {
      if (e.failure().isCausedByRows()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static String example(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> " Write true or false.";
      case DATE -> " Write it as 2024-02-29, today or yesterday.";
      case TIME -> " Write it as 08:30:00.";
      case TIMESTAMP, TIMESTAMP_WITH_ZONE -> " Write it as 2024-02-29 08:30:00.";
      default -> "";
    };
  }
}
