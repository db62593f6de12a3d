package io.sluice.core.input.values;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.Source;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a file spells numbers and dates. Columns go by the {@link InputNames#normal} form of their
 * names.
 *
 * @param mark of the columns that have none of their own
 * @param dateFormat the option; it covers all columns
 * @param yearsFrom the option, where there is a pattern. Rows that were stored without it read
 *     {@code yy} as they did then, from 2000.
 */
public record FileSpellings(
    DecimalMark mark,
    @Nullable String dateFormat,
    @Nullable Integer yearsFrom,
    Map<String, DecimalMark> marks,
    Map<String, DateOrder> orders) {

  public static final FileSpellings STANDARD =
      new FileSpellings(DecimalMark.STANDARD, null, null, Map.of(), Map.of());

  private static final int VERSION = 1;

  public FileSpellings {
    marks = Map.copyOf(marks);
    orders = Map.copyOf(orders);
  }

  /** What the mapping says, before any value has been seen. */
  public static FileSpellings declared(Source.File options) {
    DecimalMark declared = ",".equals(options.decimal()) ? DecimalMark.COMMA : DecimalMark.POINT;
    return new FileSpellings(
        options.decimal() == null ? DecimalMark.STANDARD : declared,
        options.dateFormat(),
        options.dateFormat() == null ? null : options.conventions().yearsFrom(),
        Map.of(),
        Map.of());
  }

  public FileSpellings withMark(String column, DecimalMark columnMark) {
    Map<String, DecimalMark> changed = new TreeMap<>(marks);
    changed.put(column, columnMark);
    changed.values().removeIf(mark::equals);
    return new FileSpellings(mark, dateFormat, yearsFrom, changed, orders);
  }

  public FileSpellings withOrder(String column, DateOrder order) {
    Map<String, DateOrder> changed = new TreeMap<>(orders);
    changed.put(column, order);
    changed.values().removeIf(DateOrder.UNSETTLED::equals);
    return new FileSpellings(mark, dateFormat, yearsFrom, marks, changed);
  }

  public ColumnSpelling of(String column) {
    DatePattern pattern = dateFormat == null ? null : new DatePattern(dateFormat, yearsFrom);
    return new ColumnSpelling(
        marks.getOrDefault(column, mark),
        pattern == null ? orders.getOrDefault(column, DateOrder.UNSETTLED) : pattern.order(),
        pattern);
  }

  /** The text that is stored with a bad row; null for the standard spellings. */
  public @Nullable String stored() {
    if (equals(STANDARD)) {
      return null;
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("v", VERSION);
    if (mark != DecimalMark.STANDARD) {
      json.put("mark", mark.name());
    }
    if (dateFormat != null) {
      json.put("format", dateFormat).put("years", yearsFrom);
    }
    new TreeMap<>(marks).forEach((k, v) -> json.withObjectProperty("marks").put(k, v.name()));
    new TreeMap<>(orders).forEach((k, v) -> json.withObjectProperty("orders").put(k, v.name()));
    return json.toString();
  }

  static FileSpellings fromStored(String stored) {
    try {
      JsonNode json = Json.read(stored, JsonNode.class);
      if (json.path("v").asInt() == VERSION) {
        return new FileSpellings(
            DecimalMark.valueOf(json.path("mark").asText(DecimalMark.STANDARD.name())),
            json.path("format").textValue(),
            json.hasNonNull("years") ? json.path("years").asInt() : null,
            byColumn(json.path("marks"), DecimalMark::valueOf),
            byColumn(json.path("orders"), DateOrder::valueOf));
      }
    } catch (UncheckedIOException | IllegalArgumentException e) {
      throw SluiceException.failed("A stored row's spellings are damaged: " + stored, e);
    }
    throw SluiceException.failed(
        "A row in the error stack was stored by a newer Sluice. Upgrade to take it up.");
  }

  private static <T> Map<String, T> byColumn(JsonNode json, Function<String, T> parser) {
    Map<String, T> values = new TreeMap<>();
    json.properties().forEach(it -> values.put(it.getKey(), parser.apply(it.getValue().asText())));
    return values;
  }
}
