package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table in which each input row finds one row.
 *
 * @param match input columns by lookup column
 * @param where a SQL condition that narrows the table
 * @param defaults values as typed (not SQL) by lookup column, for a row with no match; a column
 *     that is absent is null
 * @param insertMissing the SQL of an inferred member's values, by lookup column; null where none is
 *     inferred
 */
public record Lookup(
    String table,
    Map<String, String> match,
    @Nullable String where,
    boolean required,
    Map<String, String> defaults,
    @Nullable AsOf asOf,
    @Nullable Map<String, String> insertMissing,
    Origin origin) {

  public Lookup {
    match = Copies.ordered(match);
    defaults = Copies.ordered(defaults);
  }

  /** The input columns that it reads. */
  public Stream<String> inputs() {
    return Stream.concat(
        match.values().stream(), Optional.ofNullable(asOf).flatMap(AsOf::input).stream());
  }

  static Lookup read(Value value) {
    NameReader.identifier(value.key(), "lookup", value.origin());
    Section lookup =
        value.section("table", "match", "where", "required", "default", "as_of", "insert_missing");
    if (lookup.has("insert_missing")) {
      lookup.refuse(
          List.of("default"),
          "a lookup with 'insert_missing', which adds the row that has no match");
    }
    boolean required = lookup.or("required", Value::flag, !lookup.has("default"));
    if (required && lookup.has("default")) {
      throw lookup
          .required("default")
          .invalid(
              "is never used with 'required: true', which rejects a row with no match. Remove one of the two.");
    }
    Map<String, String> defaults = new LinkedHashMap<>();
    lookup
        .or("default", Value::entries, Map.<String, Value>of())
        .forEach(
            (column, fallback) -> {
              if (!fallback.isNull()) {
                defaults.put(column, fallback.raw());
              }
            });
    return new Lookup(
        lookup.required("table").text(),
        StepReader.match(lookup),
        lookup.optional("where", Value::sql),
        required,
        defaults,
        lookup.optional("as_of", AsOf::read),
        lookup.optional(
            "insert_missing", values -> Copies.ordered(NameReader.byColumn(values, Value::sql))),
        lookup.origin());
  }
}
