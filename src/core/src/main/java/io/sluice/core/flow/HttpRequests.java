package io.sluice.core.flow;

import com.fasterxml.jackson.databind.util.RawValue;
import io.sluice.core.Json;
import io.sluice.core.database.SqlType;
import io.sluice.core.web.Address;
import io.sluice.core.web.WebClient;
import io.sluice.core.web.WebConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the request of each row of an {@link HttpNode}. */
final class HttpRequests {
  private static final Pattern JSON_NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
  private static final int LONGEST_ADDRESS = 16_000;

  private final HttpNode node;
  private final NodeScope scope;
  private final WebConnection connection;
  private final List<String> blanks;
  private final List<String> columns;
  private final List<Field> arguments;
  private final Map<String, @Nullable String> parameters = new HashMap<>();

  HttpRequests(HttpNode node, NodeScope scope, WebConnection connection) {
    this.node = node;
    this.scope = scope;
    this.connection = connection;
    this.blanks = node.address().blanks();
    this.columns = node.sent();
    this.arguments = node.arguments(scope);
    for (String blank : node.sqlWithParameters()) {
      parameters.put(blank, scope.flow().parameters().value(blank.substring(1)).text());
    }
  }

  /** Empty where a row with a null has nothing to look up. */
  Optional<WebClient.Request> of(StreamingNode.Row row) throws Address.UnfitValueException {
    Map<String, String> values = new HashMap<>();
    for (String blank : blanks) {
      Optional<String> column = HttpNode.columnOf(blank).findFirst();
      String value = column.isPresent() ? value(row, column.get()) : parameters.get(blank);
      if (value == null && node.readOnly() && column.isPresent()) {
        return Optional.empty();
      }
      if (value == null) {
        throw new Address.UnfitValueException(blank + " is null");
      }
      values.put(blank, value);
    }
    String path = node.address().filled(values);
    if (path.length() > LONGEST_ADDRESS) {
      throw new Address.UnfitValueException(
          "the address is longer than the limit of " + LONGEST_ADDRESS + " characters");
    }
    String json = node.method().equals("GET") ? null : json(row);
    return Optional.of(
        new WebClient.Request(
            node.method(),
            connection.at(path),
            node.address().shown(),
            json,
            Map.of("Idempotency-Key", idempotencyKey(row, path, json))));
  }

  private String json(StreamingNode.Row row) {
    Map<String, @Nullable Object> body = new LinkedHashMap<>();
    node.body().forEach((name, column) -> body.put(name, typed(row, column)));
    return Json.write(body);
  }

  private @Nullable Object typed(StreamingNode.Row row, String column) {
    String text = value(row, column);
    SqlType type = arguments.get(columns.indexOf(column)).type();
    SqlType.Kind kind = type.kind();
    boolean isJson =
        text != null
            && (kind == SqlType.Kind.BOOLEAN
                || scope.conversions().isJson(type)
                || (kind.isNumber() && JSON_NUMBER.matcher(text).matches()));
    return isJson ? new RawValue(text) : text;
  }

  /** A run stores its nodes' rows with their numbers, so those outlast a kill. */
  private String idempotencyKey(StreamingNode.Row row, String path, @Nullable String json) {
    List<@Nullable Object> parts = new ArrayList<>();
    parts.add(scope.flow().mapping().name());
    parts.add(scope.node().name());
    parts.add(path);
    parts.add(json);
    if (node.key().isEmpty()) {
      parts.add(scope.running().runId());
      parts.add(row.number());
    }
    node.key().forEach(column -> parts.add(value(row, column)));
    return UUID.nameUUIDFromBytes(Json.write(parts).getBytes(StandardCharsets.UTF_8)).toString();
  }

  private @Nullable String value(StreamingNode.Row row, String column) {
    return row.values().get(columns.indexOf(column));
  }
}
