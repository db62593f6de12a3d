package io.sluice.engine.rest;

import io.sluice.engine.command.Calls;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Refusals;
import io.sluice.engine.state.SearchIndex;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The queries for one kind of thing. All of them read the index, and so lag, even one by key. */
record SearchEndpoints(Calls calls, SearchIndex.Kind kind, Listing listing) {
  void search(Request request, Exchange exchange) throws IOException {
    Search search = new Search(listing, request.json());
    calls.run(engine -> engine.index().all(kind), exchange.answering(search::over));
  }

  void get(Request request, Exchange exchange) {
    long key = request.key();
    calls.run(engine -> entry(engine, kind, key), exchange.answering(FieldType::show));
  }

  /** Searches in an instance and in all that it has called. */
  void searchWithinInstance(Request request, Exchange exchange) throws IOException {
    long key = request.key();
    Search search = new Search(listing, request.json());
    calls.run(
        engine -> {
          Map<String, Object> instance = entry(engine, SearchIndex.Kind.INSTANCE, key);
          return engine.index().all(kind).stream()
              .filter(entry -> isWithin(engine, entry.get("processInstanceKey"), instance))
              .toList();
        },
        exchange.answering(search::over));
  }

  static Map<String, Object> entry(Engine engine, SearchIndex.Kind kind, long key) {
    return engine
        .index()
        .find(kind, key)
        .orElseThrow(() -> Refusals.notFound("No %s has the key %d".formatted(kind.noun(), key)));
  }

  private static boolean isWithin(
      Engine engine, @Nullable Object inner, Map<String, Object> outer) {
    return inner instanceof Long key
        && (key.equals(outer.get("processInstanceKey"))
            || engine
                .index()
                .find(SearchIndex.Kind.INSTANCE, key)
                .filter(found -> isWithin(engine, found.get("parentProcessInstanceKey"), outer))
                .isPresent());
  }
}
