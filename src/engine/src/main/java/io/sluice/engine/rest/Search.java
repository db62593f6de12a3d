package io.sluice.engine.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.engine.feel.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A search request: its filter, its order, and the page that it wants. */
final class Search {
  private static final int DEFAULT_LIMIT = 100;
  private static final int HIGHEST_LIMIT = 10_000;

  private final Filter filter;
  private final Set<String> sortedBy = new LinkedHashSet<>();
  private final Comparator<Map<String, Object>> order;
  private final int from;
  private final int limit;
  private final Optional<Map<String, Object>> after;
  private final Optional<Map<String, Object>> before;

  Search(Listing listing, Fields body) {
    filter = new Filter(listing, body.object("filter"));
    order = order(listing, body.objects("sort"));
    Fields page = body.object("page");
    Optional<Integer> offset = page.integer("from");
    from = offset.orElse(0);
    limit = page.integer("limit").orElse(DEFAULT_LIMIT);
    after = page.text("after").map(Search::position);
    before = page.text("before").map(Search::position);
    body.refuseTheRest();
    if (Stream.of(offset, after, before).filter(Optional::isPresent).count() > 1) {
      throw Problem.invalid("Only one of [from, after, before] can be set at the same time.");
    }
    if (from < 0 || limit < 0 || limit > HIGHEST_LIMIT) {
      throw Problem.invalid(
          "page.from must not be negative, and page.limit be from 0 to " + HIGHEST_LIMIT + ".");
    }
  }

  /** The response. */
  Object over(List<Map<String, Object>> entries) {
    List<Map<String, Object>> found = entries.stream().filter(filter).sorted(order).toList();
    List<Map<String, Object>> between =
        found.stream()
            .filter(entry -> after.isEmpty() || order.compare(entry, after.get()) > 0)
            .filter(entry -> before.isEmpty() || order.compare(entry, before.get()) < 0)
            .toList();
    int skipped = before.isPresent() ? Math.max(0, between.size() - limit) : from;
    List<Map<String, Object>> items = between.stream().skip(skipped).limit(limit).toList();
    Map<String, Object> page = new LinkedHashMap<>();
    page.put("totalItems", found.size());
    page.put("hasMoreTotalItems", false);
    if (!items.isEmpty()) {
      page.put("startCursor", cursor(items.get(0)));
      page.put("endCursor", cursor(items.get(items.size() - 1)));
    }
    return Map.of("items", items.stream().map(FieldType::show).toList(), "page", page);
  }

  private Comparator<Map<String, Object>> order(Listing listing, List<Fields> sorts) {
    Comparator<Object> ascending = FieldType::compare;
    List<Comparator<Map<String, Object>>> chain = new ArrayList<>();
    for (Fields sort : sorts) {
      String field = sort.requiredText("field");
      if (!listing.sorts().contains(field)) {
        throw sort.unreadable("field");
      }
      chain.add(
          switch (sort.text("order").orElse("ASC")) {
            case "ASC", "asc" -> by(field, ascending);
            case "DESC", "desc" -> by(field, ascending.reversed());
            default -> throw sort.unreadable("order");
          });
    }
    chain.add(by(listing.key(), ascending));
    return chain.stream().reduce(Comparator::thenComparing).orElseThrow();
  }

  private Comparator<Map<String, Object>> by(String field, Comparator<Object> values) {
    sortedBy.add(field);
    return Comparator.comparing(entry -> entry.get(field), Comparator.nullsLast(values));
  }

  /** A place in the order, which stays good while entries come and go. */
  private String cursor(Map<String, Object> entry) {
    Map<String, Object> position = new LinkedHashMap<>(entry);
    position.keySet().retainAll(sortedBy);
    return Base64.getEncoder().encodeToString(Json.write(position).getBytes(UTF_8));
  }

  private static Map<String, Object> position(String cursor) {
    try {
      return Json.document(new String(Base64.getDecoder().decode(cursor), UTF_8));
    } catch (IllegalArgumentException e) {
      throw Problem.invalid("'" + cursor + "' is not a cursor that a search gave.");
    }
  }
}
