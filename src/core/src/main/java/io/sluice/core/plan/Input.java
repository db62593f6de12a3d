package io.sluice.core.plan;

import io.sluice.core.Json;
import io.sluice.core.database.Column;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.Reading;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A step's input rows as they lie in staging. Each reading has a typed column; where that cannot
 * give the text back as it arrived, a second column keeps the text. A kept text beside a null is a
 * value that did not convert.
 *
 * @param columns as the source names them, with their types in the target's database
 * @param arrivesAsText whether Sluice converts the values on their way in; otherwise the database
 *     copies them, and there is one reading for each column
 * @param readings at least one for each column
 * @param packed whether the kept texts are {@link PackedTexts}
 */
public record Input(
    List<Column> columns,
    boolean arrivesAsText,
    List<Reading> readings,
    Absences absences,
    boolean packed) {

  /** A column that is null in a row that is well formed and whose values have all converted. */
  public static final String DOUBT = "sl_doubt";

  /** How the names of the typed columns begin. */
  public static final String VALUE = "sl_v";

  /** How the names of the columns with kept text begin. */
  public static final String KEPT_TEXT = "sl_raw";

  private static final Set<SqlType.Kind> NEEDS_NO_ESCAPES =
      Set.of(SqlType.Kind.INTEGER, SqlType.Kind.DECIMAL, SqlType.Kind.DATE, SqlType.Kind.TIMESTAMP);

  // A plan that version 1 of the work schema stored has no absences.
  public Input {
    absences = Objects.requireNonNullElse(absences, Absences.NONE);
  }

  public static String value(int reading) {
    return VALUE + reading;
  }

  public String keptText(int reading, Dialect dialect) {
    return packed ? PackedTexts.unpack(reading, dialect.syntax()) : KEPT_TEXT + reading;
  }

  public boolean keepsText(int reading) {
    return !readings.get(reading).isVerbatim();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** The first reading of a column, from which its text is rebuilt. */
  public int firstReading(int column) {
    return IntStream.range(0, readings.size())
        .filter(i -> readings.get(i).column() == column)
        .findFirst()
        .orElseThrow();
  }

  /** The staging columns that hold the values. */
  public List<Column> valueColumns(Dialect dialect) {
    List<Column> staged = new ArrayList<>();
    for (int i = 0; i < readings.size(); i++) {
      staged.add(new Column(value(i), readings.get(i).type()));
      if (keepsText(i) && !packed) {
        staged.add(new Column(KEPT_TEXT + i, dialect.conversions().text()));
      }
    }
    if (packed) {
      staged.add(new Column(PackedTexts.COLUMN, dialect.conversions().text()));
    }
    if (absences.any()) {
      staged.add(new Column(Absences.COLUMN, dialect.conversions().text()));
    }
    return staged;
  }

  /** A column's value as text, as it arrived. */
  public String arrived(int column, Dialect dialect) {
    int reading = firstReading(column);
    String text = dialect.conversions().asText(value(reading), readings.get(reading).type());
    return keepsText(reading)
        ? "coalesce(%s, %s)".formatted(keptText(reading, dialect), text)
        : text;
  }

  /** The row as a JSON object of texts, without the columns that it lacks. */
  public String json(Dialect dialect) {
    Texts texts = new Texts(dialect);
    Map<String, String> strings = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      int reading = firstReading(i);
      String string = dialect.syntax().jsonString(arrived(i, dialect));
      if (NEEDS_NO_ESCAPES.contains(readings.get(reading).type().kind())) {
        String plain =
            texts.concat(
                texts.literal("\""),
                dialect.conversions().asText(value(reading), readings.get(reading).type()),
                texts.literal("\""));
        string =
            "case when %s is null and %s is not null then %s else %s end"
                .formatted(keptText(reading, dialect), value(reading), plain, string);
      }
      strings.put(columns.get(i).name(), string);
    }
    if (!absences.any()) {
      return texts.jsonObject(strings);
    }
    List<String> members = new ArrayList<>();
    strings.forEach(
        (name, string) ->
            members.add(
                Sql.when(
                    Sql.not(absences.lacks(members.size())),
                    texts.concat(texts.literal("," + Json.write(name) + ":"), string))));
    return texts.concat(
        texts.literal("{"),
        "substr(%s, 2)".formatted(dialect.syntax().concat(members)),
        texts.literal("}"));
  }

  /**
   * A hash of the row's values, which neither the columns' order nor an empty new column changes.
   */
  public String fingerprint(Dialect dialect) {
    return fingerprint(names(), dialect);
  }

  /** The same hash, of some of the columns. */
  public String fingerprint(Collection<String> names, Dialect dialect) {
    Map<String, Integer> byName = new TreeMap<>();
    IntStream.range(0, columns.size())
        .filter(column -> names.contains(columns.get(column).name()))
        .forEach(column -> byName.put(Fingerprints.label(columns.get(column).name()), column));
    List<String> parts = new ArrayList<>(List.of("sl_malformed"));
    byName.forEach(
        (name, column) -> {
          int reading = firstReading(column);
          String present =
              Sql.or(
                  value(reading) + " is not null",
                  keepsText(reading) ? keptText(reading, dialect) + " is not null" : Sql.FALSE);
          parts.add(Sql.when(present, dialect.syntax().text(Fingerprints.marked(name))));
          parts.add(arrived(column, dialect));
        });
    return dialect.syntax().hash(dialect.syntax().concat(parts));
  }
}
