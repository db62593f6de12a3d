package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.web.Address;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Asks a web service for each row, and adds values of the answer to it.
 *
 * @param body the columns to send, by their names in JSON
 * @param key the columns that make a request the same in any run
 * @param paths {@code rows} and {@code fields}, for the format that reads an answer
 * @param readOnly whether the request changes nothing, so that a dry run may send it
 */
record HttpNode(
    String connection,
    String method,
    Address address,
    Map<String, String> body,
    List<String> key,
    Section paths,
    Map<String, String> types,
    int concurrency,
    boolean readOnly)
    implements StreamingNode {

  static final NodeKind KIND = NodeKind.from("http", node -> read(node.required("http")));

  private static final int CONCURRENCY = 4;
  private static final int MOST_AT_ONCE = 32;

  private static HttpNode read(Value value) {
    Section http =
        value.section(
            "connection",
            "get",
            "post",
            "put",
            "params",
            "body",
            "key",
            "rows",
            "fields",
            "types",
            "concurrency",
            "read_only");
    String method = http.oneOf(List.of("get", "post", "put"));
    boolean gets = method.equals("get");
    http.refuse(gets ? List.of("body", "read_only") : List.of(), "'get'");
    http.required(gets || http.has("rows") || http.has("types") ? "fields" : "body");
    http.optional("fields", fields -> NameReader.bySomeColumns(fields, Value::text));
    return new HttpNode(
        http.required("connection").text(),
        method.toUpperCase(Locale.ROOT),
        Address.read(http, method, /* takesColumns= */ true),
        http.or("body", HttpNode::body, Map.of()),
        http.or("key", NameReader::someColumns, List.of()),
        http.only(List.of("rows", "fields")),
        http.or("types", types -> NameReader.byColumn(types, NameReader::sqlType), Map.of()),
        http.or("concurrency", most -> (int) most.whole(1, MOST_AT_ONCE), CONCURRENCY),
        gets || http.flag("read_only"));
  }

  private static Map<String, String> body(Value value) {
    if (value.isMap()) {
      return value.byKey(Value::text);
    }
    Map<String, String> body = new LinkedHashMap<>();
    NameReader.columns(value).forEach(column -> body.put(column, column));
    return body;
  }

  /** The column that a blank of the address names, if it names no parameter. */
  static Stream<String> columnOf(String blank) {
    return blank.startsWith("{")
        ? Stream.of(blank.substring(1, blank.length() - 1).strip())
        : Stream.empty();
  }

  /** The input's columns that it uses. */
  List<String> sent() {
    return Stream.of(
            address.blanks().stream().flatMap(HttpNode::columnOf),
            body.values().stream(),
            key.stream())
        .flatMap(columns -> columns)
        .distinct()
        .toList();
  }

  List<String> fields() {
    return paths.or("fields", all -> List.copyOf(all.entries().keySet()), List.of());
  }

  @Override
  public Collection<String> sqlWithParameters() {
    return address.blanks().stream().filter(blank -> blank.startsWith(":")).toList();
  }

  @Override
  public List<Fault> faults(String node) {
    return List.of(new Fault("http", node, sent(), "is answered by " + address.shown()));
  }

  @Override
  public Map<String, List<String>> made() {
    Map<String, List<String>> made = new LinkedHashMap<>();
    fields().forEach(name -> made.put(name, sent()));
    return made;
  }

  @Override
  public boolean leavesUntyped(String name, Database database) {
    return Lineage.isAmong(fields(), name) && !Lineage.isAmong(types.keySet(), name);
  }

  @Override
  public List<Field> arguments(NodeScope scope) {
    Fields input = scope.input().fields("i");
    return sent().isEmpty() ? input.all().subList(0, 1) : sent().stream().map(input::get).toList();
  }

  /** Also refuses what is wrong with the node, before any request is sent. */
  @Override
  public List<Column> results(NodeScope scope) {
    var unused = new HttpCalls(this, scope);
    return scope.typed(fields(), types);
  }

  @Override
  public Mapper mapper(NodeScope scope) {
    if (readOnly || !scope.running().isDryRun()) {
      return new HttpCalls(this, scope);
    }
    scope.count(
        "A dry run sends no %s, so the node %s gave null for its fields."
            .formatted(method, scope.node().name()));
    return (rows, results) ->
        rows.forEachOrdered(row -> results.add(row, Collections.nCopies(fields().size(), null)));
  }
}
