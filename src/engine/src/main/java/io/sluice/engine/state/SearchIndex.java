package io.sluice.engine.state;

import io.sluice.engine.feel.Json;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What searches see. As in a cluster it is a copy that lags behind the engine, and that outlives
 * what has ended. An entry has the REST API's field names, with keys and times as numbers.
 */
public final class SearchIndex {
  /** Stored by name. */
  public enum Kind {
    INSTANCE,
    INCIDENT,
    USER_TASK;

    public String noun() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private static final int ENDED_KEPT = 5_000;

  /** An entry as it was before a commit. */
  private record Former(long key, Optional<String> body, long shownUntilNanos) {}

  private final Database database;
  private final Duration lag;
  private final Map<Long, Optional<String>> beforeTransaction = new HashMap<>();
  private final Deque<Former> formers = new ArrayDeque<>();

  public SearchIndex(Database database, Duration lag) {
    this.database = database;
    this.lag = lag;
  }

  /** Fields with an empty text are left out. */
  public void add(Kind kind, long key, Map<String, Object> entry) {
    beforeTransaction.putIfAbsent(key, Optional.empty());
    entry.values().removeIf(""::equals);
    database.update(
        "insert into engine_index (id, kind, body) values (?, ?, ?)",
        key,
        kind.name(),
        Json.write(entry));
  }

  /** Sets these fields. An empty text takes its field away. */
  public void change(long key, Map<String, ?> fields) {
    Optional<String> body =
        database.strings("select body from engine_index where id = ?", key).stream().findFirst();
    beforeTransaction.putIfAbsent(key, body);
    Map<String, Object> entry = Json.document(body.orElseThrow());
    entry.putAll(fields);
    entry.values().removeIf(""::equals);
    database.update("update engine_index set body = ? where id = ?", Json.write(entry), key);
  }

  /**
   * The last change of an entry. Only the latest entries that have ended are kept, and the document
   * with the key of one goes with it.
   */
  public void end(long key, Map<String, ?> fields) {
    change(key, fields);
    long turn = Long.parseLong(database.strings("select max(ended) + 1 from engine_index").get(0));
    database.update("update engine_index set ended = ? where id = ?", turn, key);
    if (turn > ENDED_KEPT) {
      database.update(
          "delete from engine_documents where id = (select id from engine_index where ended = ?)",
          turn - ENDED_KEPT);
      database.update("delete from engine_index where ended = ?", turn - ENDED_KEPT);
    }
  }

  /** Starts the lag of what the transaction has changed. */
  public void committed() {
    long until = System.nanoTime() + lag.toNanos();
    beforeTransaction.forEach((key, body) -> formers.add(new Former(key, body, until)));
    beforeTransaction.clear();
    catchUp();
  }

  public void rolledBack() {
    beforeTransaction.clear();
  }

  public Optional<Map<String, Object>> find(Kind kind, long key) {
    return shown(
            database.texts(
                "select id, body from engine_index where id = ? and kind = ?", key, kind.name()))
        .stream()
        .findFirst();
  }

  public List<Map<String, Object>> all(Kind kind) {
    return shown(database.texts("select id, body from engine_index where kind = ?", kind.name()));
  }

  private List<Map<String, Object>> shown(Map<Long, String> latest) {
    catchUp();
    Map<Long, Optional<String>> lagging = new HashMap<>();
    formers.forEach(former -> lagging.putIfAbsent(former.key(), former.body()));
    return latest.entrySet().stream()
        .flatMap(row -> lagging.getOrDefault(row.getKey(), Optional.of(row.getValue())).stream())
        .map(Json::document)
        .toList();
  }

  private void catchUp() {
    long now = System.nanoTime();
    while (!formers.isEmpty() && formers.element().shownUntilNanos() - now <= 0) {
      formers.remove();
    }
  }
}
