package io.sluice.engine.rest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A search's filter. An entry must meet all of its conditions. */
final class Filter implements Predicate<Map<String, Object>> {
  private static final Pattern LIKE_TOKEN = Pattern.compile("\\\\?.", Pattern.DOTALL);

  /** These ask about one of the values in a list, whose name is their plural. */
  private static final List<String> AMONG = List.of("candidateGroup", "candidateUser");

  private final Listing listing;
  private final List<Predicate<Map<String, Object>>> conditions = new ArrayList<>();

  /** Takes the properties that the listing knows, and leaves the others to be refused. */
  Filter(Listing listing, Fields filter) {
    this.listing = listing;
    for (String field : filter.names()) {
      boolean advanced = listing.advancedFilters().contains(field);
      if (advanced && filter.isObject(field)) {
        Fields operators = filter.object(field);
        for (String operator : operators.names()) {
          if (FieldType.of(field).operators().contains(operator)) {
            add(field, condition(field, operator, operators, operator));
          }
        }
      } else if (advanced || listing.exactFilters().contains(field)) {
        add(field, condition(field, "$eq", filter, field));
      }
    }
  }

  @Override
  public boolean test(Map<String, Object> entry) {
    return conditions.stream().allMatch(condition -> condition.test(entry));
  }

  private void add(String field, Predicate<List<?>> condition) {
    String stored = AMONG.contains(field) ? field + "s" : field;
    conditions.add(
        entry -> {
          Object value = entry.getOrDefault(stored, List.of());
          return condition.test(value instanceof List<?> values ? values : List.of(value));
        });
  }

  /** A condition on a field's values, of which an absent field has none. */
  private Predicate<List<?>> condition(
      String field, String operator, Fields source, String property) {
    if (operator.equals("$exists")) {
      boolean wanted = source.flag(property, true);
      return values -> values.isEmpty() != wanted;
    }
    if (operator.equals("$like")) {
      Pattern pattern = like(source.text(property).orElseThrow());
      return any(value -> pattern.matcher(value.toString()).matches());
    }
    List<?> given =
        operator.equals("$in") || operator.equals("$notIn")
            ? source.list(property)
            : List.of(source.take(property, Object.class).orElseThrow());
    List<Object> operands =
        given.stream().map(value -> FieldType.of(field).read(source, property, value)).toList();
    if (field.equals("state") && !listing.states().containsAll(operands)) {
      throw source.unreadable(property);
    }
    Object bound = operands.get(0);
    return switch (operator) {
      case "$neq", "$notIn" -> any(operands::contains).negate();
      case "$gt" -> any(value -> FieldType.compare(value, bound) > 0);
      case "$gte" -> any(value -> FieldType.compare(value, bound) >= 0);
      case "$lt" -> any(value -> FieldType.compare(value, bound) < 0);
      case "$lte" -> any(value -> FieldType.compare(value, bound) <= 0);
      default -> any(operands::contains);
    };
  }

  private static Predicate<List<?>> any(Predicate<Object> wanted) {
    return values -> values.stream().anyMatch(wanted);
  }

  /** {@code *} stands for any text and {@code ?} for one character, unless a backslash precedes. */
  private static Pattern like(String wildcards) {
    return Pattern.compile(
        LIKE_TOKEN
            .matcher(wildcards)
            .results()
            .map(MatchResult::group)
            .map(
                token ->
                    switch (token) {
                      case "*" -> ".*";
                      case "?" -> ".";
                      default -> Pattern.quote(token.replaceFirst("^\\\\(?=.)", ""));
                    })
            .collect(Collectors.joining()),
        Pattern.DOTALL);
  }
}
