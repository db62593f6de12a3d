package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.json;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.JmsBroker;
import io.sluice.connectors.testing.Slow;
import io.sluice.core.flow.Flows;
import io.sluice.core.flow.JavaNode;
import io.sluice.core.ledger.StepResult;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each row of the manual's table of PowerCenter's transformations, as it is written there. */
@Slow
class TransformationsTest extends WebCase {
  private static final Path MANUAL =
      Path.of(Files.isDirectory(Path.of("docs")) ? "." : "..", "docs/coming-from.md");
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| ([^|]+) \\| `([^`]+)` \\| (always|input order|never) \\|$");

  /** The target's rows in their order, from the sales tea 2, jam 1, tea 2 and tea 3. */
  private static final Map<String, String> LOADED =
      Map.ofEntries(
          entry("Aggregator", "jam 1; tea 7"),
          entry("Application Source Qualifier", "tea 4; jam 5"),
          entry("Custom", "tea 2; jam 3; tea 5; tea 8"),
          entry("Data Masking", "MASK 2; MASK 1; MASK 2; MASK 3"),
          entry("Expression", "tea 20; jam 10; tea 20; tea 30"),
          entry("External Procedure", "TEA 2; JAM 1; TEA 2; TEA 3"),
          entry("Filter", "tea 2; tea 2; tea 3"),
          entry("HTTP", "tea 2 Assam; jam 1 Plum; tea 2 Assam; tea 3 Assam"),
          entry("Java", "tea 1; tea 1; jam 1; tea 1; tea 1; tea 1; tea 1; tea 1"),
          entry("Joiner", "tea 2 green; jam 1; tea 2 green; tea 3 green"),
          entry("Lookup, dynamic", "tea; jam; tea 2; tea 2"),
          entry("Lookup, static", "tea 2 leaf; jam 1 jar; tea 2 leaf; tea 3 leaf"),
          entry("MQ Source Qualifier", "tea 6; jam 7"),
          entry("Normalizer, pipeline", "tea 8 green; tea 9 green"),
          entry("Normalizer, VSAM", "tea 12; tea 34"),
          entry("Rank", "tea 3"),
          entry("Router", "tea 2; tea 2; tea 3"),
          entry("Sequence Generator", "tea 2 100; jam 1 101; tea 2 102; tea 3 103"),
          entry("Sorter, distinct", "jam 1; tea 2; tea 3"),
          entry("Sorter, not distinct", "jam 1; tea 2; tea 2; tea 3"),
          entry("Source Qualifier, flat file", "tea 2; jam 1; tea 2; tea 3"),
          entry("Source Qualifier, relational", "jam jar; tea leaf"),
          entry("SQL", "tea 2; tea 2; tea 3"),
          entry("Stored Procedure", "tea 2 #tea; jam 1 #jam; tea 2 #tea; tea 3 #tea"),
          entry("Transaction Control", "tea 2; tea 2; tea 3"),
          entry("Union", "jam 1; tea 2; tea 2; tea 3; tea green"),
          entry("Unstructured Data", "tea 3; jam 4"),
          entry("Update Strategy", "tea 3"),
          entry(
              "XML Generator",
              "jam <item sku=\"jam\"><sale><qty>1</qty></sale></item>; tea <item sku=\"tea\">"
                  + "<sale><qty>2</qty></sale><sale><qty>2</qty></sale><sale><qty>3</qty></sale></item>"),
          entry("XML Parser", "tea 5 green; tea 6 green"),
          entry("XML Source Qualifier", "tea 7; tea 8"));

  private static JmsBroker broker;

  record Row(String name, String example, String label) {}

  public static final class RunningTotal implements JavaNode {
    @Override
    public Stream<Map<String, String>> transform(
        Stream<Map<String, String>> input, Map<String, String> parameters) {
      AtomicInteger total = new AtomicInteger();
      return input.map(
          row -> sale(row.get("sku"), total.addAndGet(Integer.parseInt(row.get("qty")))));
    }
  }

  public static final class UpperCase implements JavaNode.RowByRow {
    @Override
    public List<Map<String, String>> transformRow(
        Map<String, String> row, Map<String, String> parameters) {
      return List.of(sale(row.get("sku").toUpperCase(Locale.ROOT), row.get("qty")));
    }
  }

  public static final class OnePerPiece implements JavaNode.RowByRow {
    @Override
    public List<Map<String, String>> transformRow(
        Map<String, String> row, Map<String, String> parameters) {
      return Collections.nCopies(Integer.parseInt(row.get("qty")), sale(row.get("sku"), 1));
    }
  }

  @BeforeAll
  static void start() throws Exception {
    broker = new JmsBroker();
    broker.send("sales", "{\"sku\": \"tea\", \"qty\": 6}", "{\"sku\": \"jam\", \"qty\": 7}");
  }

  @AfterAll
  static void stopBroker() throws Exception {
    broker.stop();
  }

  static List<Row> rows() throws IOException {
    return ROW.matcher(Files.readString(MANUAL))
        .results()
        .map(row -> new Row(row.group(1), row.group(2), row.group(3)))
        .toList();
  }

  @Test
  void theTableHasAllOfThem() throws IOException {
    assertThat(rows().stream().map(Row::name))
        .hasSize(31)
        .containsExactlyInAnyOrderElementsOf(LOADED.keySet());
  }

  @ParameterizedTest
  @MethodSource("rows")
  void theExampleLoadsItsRowsAndHasItsLabel(Row row) throws IOException {
    prepare();
    if (row.name().equals("Update Strategy")) {
      sql("insert into sale (sku, qty) values ('tea', 9), ('jam', 9)");
    }
    boolean formsUnits = row.name().equals("Transaction Control");
    if (formsUnits) {
      sluice.write("sales.csv", Files.readString(folder.resolve("sales.csv")) + "jam,5\n");
    }
    boolean needsNoOrder = isRepeatable(row, "never");
    boolean followsOrder = isRepeatable(row, "always");
    assertThat(needsNoOrder ? "always" : followsOrder ? "input order" : "never")
        .isEqualTo(row.label());

    StepResult result = sluice.run();

    assertThat(result.status().label())
        .as(String.valueOf(result.message()))
        .isEqualTo(formsUnits ? "warning" : "success");
    String loaded =
        String.join(
            "; ", database.rows("select concat_ws(' ', sku, qty, note) from sale order by place"));
    assertThat(loaded.replaceAll("[0-9a-f]{32}", "MASK")).isEqualTo(LOADED.get(row.name()));
  }

  /** Writes the mapping, with inputs that are declared so. */
  private boolean isRepeatable(Row row, String inputs) {
    boolean isNode = row.example().startsWith("{");
    sluice.define(
        """
        flow:
          a: {file: sales.csv, types: {qty: integer}, repeatable: %1$s}
          b: {file: b.csv, repeatable: %1$s}
          node: %2$s
          placed: {from: %3$s, sequence: {column: place}}
        steps: {name: s, source: {flow: placed}, target: sale, order_by: place, %4$s}
        """
            .formatted(
                inputs,
                isNode
                    ? row.example().replace("com.acme.", getClass().getName() + "$")
                    : "{from: a, filter: 1 = 1}",
                row.name().equals("Router") ? "node.big" : "node",
                isNode ? "" : row.example()));
    return Flows.labels(sluice.mapping()).stream()
        .anyMatch(label -> label.node().equals("node") && label.repeatable());
  }

  private void prepare() throws IOException {
    sluice.close();
    sluice =
        new LoadFixture(
            database,
            folder,
            "api: {url: '%s'}\n  broker: %s".formatted(api.url(), broker.connection()));
    sql(
        "create table sale (place int, sku text, qty int, note text)",
        "create table item (sku text, note text); insert into item values ('tea', 'leaf'), ('jam', 'jar')",
        "create function label(text) returns text language sql as 'select ''#'' || $1'");
    api.on("/Items", json("{'value': [{'Sku': 'tea', 'Qty': 4}], '@odata.nextLink': 'Items?p=2'}"));
    api.on("/Items?p=2", json("{'value': [{'Sku': 'jam', 'Qty': 5}]}"));
    api.on("/items/tea", json("{'name': 'Assam'}"));
    api.on("/items/jam", json("{'name': 'Plum'}"));
    sluice.write("sales.csv", "sku,qty\ntea,2\njam,1\ntea,2\ntea,3\n");
    sluice.write(
        "b.csv", "sku,note,q1,q2,doc\ntea,green,8,9,<item><qty>5</qty><qty>6</qty></item>\n");
    sluice.write("sales.txt", "3 x tea\n4 x jam\n");
    sluice.write(
        "sales.xml", "<sales><item sku='tea'><sale qty='7'/><sale qty='8'/></item></sales>");
    sluice.write(
        "sales.cpy", "01 SALE.\n 05 SKU PIC X(3).\n 05 LINE OCCURS 2.\n  10 QTY PIC 99.\n");
    Files.writeString(folder.resolve("sales.dat"), "tea1234", Charset.forName("IBM037"));
  }

  private static Map<String, String> sale(String sku, Object qty) {
    return Map.of("sku", Objects.requireNonNull(sku), "qty", qty.toString());
  }
}
