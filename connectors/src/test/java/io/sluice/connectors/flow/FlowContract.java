package io.sluice.connectors.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableName;
import io.sluice.core.flow.JavaNode;
import io.sluice.core.ledger.Leftovers;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What flows do, on every database. The last node of each flow is {@code n}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FlowContract {
  private static final String SOURCES =
      """
      a: {file: a.csv, types: {id: integer, qty: integer}}
      shops: {table: shop}
      """;

  private FlowBench bench;

  abstract TestDatabase newDatabase();

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    bench = new FlowBench(newDatabase(), folder);
    bench.write("a.csv", "id,Shop Code,qty\n3,x,5\n1,y,\n2,x,5\n4,z,1\n");
    bench.warehouse.execute(
        """
        create table shop (code varchar(5), id integer, city varchar(20));
        insert into shop values ('y', 20, 'Rome'), ('x', 10, 'Oslo'), ('w', 3, 'Oslo');
        """);
  }

  @AfterAll
  void stop() {
    if (bench != null) {
      bench.close();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      {table: shop, order_by: [city desc]}                          # code|id|city;y|20|Rome;w|3|Oslo;x|10|Oslo
      {query: "select city, id from shop order by city; -- ties"}   # city|id;Oslo|3;Oslo|10;Rome|20
      {query: select id from shop where id > :least + 1}            # id;10;20
      {from: a, filter: qty > :least}                               # id|Shop Code|qty;3|x|5;2|x|5
      {from: a, expression: {qty: qty * id, f: _file, c: upper(shop_code)}} # id|Shop Code|qty|f|c;3|x|15|a.csv|X;1|y|~|a.csv|Y;2|x|10|a.csv|X;4|z|4|a.csv|Z
      {from: shops, procedure: {city: length(city)}}                # code|id|city;w|3|4;x|10|4;y|20|4
      {union: [shops, a]}                                           # code|id|city|Shop Code|qty;w|3|Oslo|~|~;x|10|Oslo|~|~;y|20|Rome|~|~;~|3|~|x|5;~|1|~|y|~;~|2|~|x|5;~|4|~|z|1
      {join: [a, shops], match: {shop_code: code}}                  # id|Shop Code|qty|code|shops_id|city;3|x|5|x|10|Oslo;1|y|~|y|20|Rome;2|x|5|x|10|Oslo
      {join: [shops, a], match: {id: id}, type: left}               # code|id|city|Shop Code|qty;w|3|Oslo|x|5;x|10|Oslo|~|~;y|20|Rome|~|~
      {join: [shops, a], match: {id: id}, type: right}              # code|id|city|Shop Code|qty;w|3|Oslo|x|5;~|1|~|y|~;~|2|~|x|5;~|4|~|z|1
      {join: [shops, a], match: {id: id}, type: full}               # code|id|city|Shop Code|qty;w|3|Oslo|x|5;x|10|Oslo|~|~;y|20|Rome|~|~;~|1|~|y|~;~|2|~|x|5;~|4|~|z|1
      {from: a, lookup: {table: shop, match: {code: shop_code}, where: id < 20, return: city}} # id|Shop Code|qty|city;3|x|5|Oslo;1|y|~|~;2|x|5|Oslo;4|z|1|~
      {from: a, aggregate: {total: sum(qty), n: count(*)}, group_by: shop_code} # Shop Code|total|n;x|10|2;y|~|1;z|1|1
      {from: a, aggregate: {most: max(id)}}                         # most;4
      {from: a, rank: {by: qty desc, top: 1}}                       # id|Shop Code|qty;2|x|5
      {from: a, rank: {by: id desc, top: 1}, group_by: shop_code}   # id|Shop Code|qty;3|x|5;1|y|~;4|z|1
      {from: a, sort: qty desc}                                     # id|Shop Code|qty;3|x|5;2|x|5;4|z|1;1|y|~
      {from: shops, normalize: {columns: [id, city], name: k, value: v}} # code|k|v;w|id|3;w|city|Oslo;x|id|10;x|city|Oslo;y|id|20;y|city|Rome
      {from: a, sql: select id from input}                          # id;3;1;2;4
      {from: a, sql: select * from input limit 2}                   # id|shop_code|qty;3|x|5;1|y|~
      {from: a, sql: "select i.id, s.city from shop s join input as i on s.code = i.shop_code"} # id|city;3|Oslo;1|Rome;2|Oslo
      {from: a, sql: "select id, qty from input where qty > 0 order by qty desc"} # id|qty;3|5;2|5;4|1
      {from: a, sql: "select upper(shop_code) as c, count(*) as n from input group by 1 order by n, 1 desc"} # c|n;Z|1;Y|1;X|2
      {from: a, sql: "with recursive r (n) as (select max(id) from input union all select n - 1 from r where n > 3) select n from r"} # n;3;4
      {from: a, sql: select max(id) as most from input}             # most;4
      {from: a, sql: select distinct shop_code from input}          # shop_code;x;y;z
      {from: a, sql: "with b as (select id from input) select * from b order by id desc limit 2"} # id;4;3
      """)
  void computes(String node, String rows) {
    assertThat(bench.rows(SOURCES + "n: " + node)).containsExactly(rows.split(";", -1));
  }

  @Test
  void routesARowToEveryGroupThatItMatches() {
    FlowBench.Run run =
        bench.start(
            SOURCES
                + "r: {from: a, route: {big: qty > 1, even: id % 2 = 0}}\nn: {from: r.big, sort: id}");
    assertThat(run.rows("n")).containsExactly("id|Shop Code|qty", "2|x|5", "3|x|5");
    assertThat(run.rows("r.even")).containsExactly("id|Shop Code|qty", "2|x|5", "4|z|1");
    assertThat(run.rows("r.default")).containsExactly("id|Shop Code|qty", "1|y|~");
  }

  @Test
  void comparesTextWithOtherTypes() {
    assertThat(
            bench.rows(
                "t: {file: a.csv}\nn: {from: t, lookup: {table: shop, match: {id: id}, return: city}}"))
        .contains("3|x|5|Oslo", "1|y|~|~");
    assertThat(
            bench.rows(
                SOURCES
                    + "t: {file: a.csv, types: {id: text}}\nu: {union: [a, t]}\nn: {from: u, sort: id, distinct: true}"))
        .containsExactly("id|Shop Code|qty", "1|y|~", "2|x|5", "3|x|5", "4|z|1");
  }

  @Test
  void carriesTypesThatHaveNoOrder() throws IOException {
    String id = "00000000-0000-4000-8000-00000000000a";
    bench.write("j.csv", "k,id,doc\n2,%s,[1]\n1,,[2]\n2,%s,[1]\n".formatted(id, id));
    String flow =
        """
        f: {file: j.csv, types: {k: text, id: uuid, doc: json}}
        d: {from: f, sort: k, distinct: true}
        n: {from: d, sql: select * from input order by k desc}
        """;
    assertThat(bench.rows(flow)).containsExactly("k|id|doc", "2|" + id + "|[1]", "1|~|[2]");
    bench.write("j.csv", "k,id,doc\n1,,[2]\n2,nonsense,[1]\n");
    assertThat(bench.start(flow).faults("f"))
        .singleElement()
        .asString()
        .contains("type id", "'nonsense'");
  }

  @Test
  void findsColumnsHoweverTheyAreSpelled() throws IOException {
    bench.write("names.csv", "Sold On,Änderung,select,c2,sl_row,it's; --?\na,b,c,d,e,f\n");
    Syntax syntax = bench.database().dialect().syntax();
    String flow =
        """
        f: {file: names.csv}
        e: {from: f, expression: {all: 'concat(%s, Änderung, %s, c2, sl_row)'}}
        n: {from: e, normalize: {columns: [all, "it's; --?"], name: k, value: v}}
        """
            .formatted(syntax.quote("Sold On"), syntax.quote("select"));
    assertThat(bench.rows(flow)).endsWith("a|b|c|d|e|all|abcde", "a|b|c|d|e|it's; --?|f");
  }

  @Test
  void distinctTellsRowsApartExactly() {
    String lengthy = "x".repeat(2000);
    bench.warehouse.execute(
        "create table words (k integer, w text); insert into words values (1, 'a'), (1, 'A'), (1, 'a '), (1, 'a'), (1, null), (1, null), (1, '%s1'), (1, '%s2')"
            .formatted(lengthy, lengthy));
    assertThat(bench.rows("t: {table: words}\nn: {from: t, sort: k, distinct: true}"))
        .containsExactlyInAnyOrder(
            "k|w", "1|a", "1|A", "1|a ", "1|~", "1|" + lengthy + "1", "1|" + lengthy + "2");
  }

  @Test
  void repeatableNodesIgnoreThePhysicalOrderOfTies() {
    List<String> values =
        new ArrayList<>(
            IntStream.range(0, 40)
                .mapToObj(
                    i ->
                        "(%d, '%s', %s)"
                            .formatted(i % 3, "aAbB".charAt(i % 4), i % 5 == 0 ? "null" : i % 7))
                .toList());
    String flow =
        """
        t: {table: ties, order_by: k, repeatable: always}
        q: {query: select * from ties order by k}
        u: {union: [t, q]}
        d: {from: u, sort: k, distinct: true}
        r: {from: u, rank: {by: v desc, top: 3}, group_by: k}
        g: {from: u, aggregate: {total: sum(v)}, group_by: k}
        j: {join: [r, d], match: {k: k}}
        s: {from: t, sql: "select input.w, o.v from input join ties o on o.k = input.k limit 25"}
        """;
    bench.warehouse.execute("create table ties (k integer, w varchar(5), v integer)");
    Set<List<List<String>>> outcomes = new HashSet<>();
    for (int seed = 0; seed < 3; seed++) {
      Collections.shuffle(values, new Random(seed));
      bench.warehouse.execute(
          "delete from ties; insert into ties values " + String.join(", ", values));
      outcomes.add(
          Stream.of("t", "q", "d", "r", "g", "j", "s").map(bench.start(flow)::rows).toList());
    }
    assertThat(outcomes).hasSize(1);
  }

  @Test
  void aSequenceGoesOnAndADryRunLeavesIt() {
    String flow = SOURCES + "n: {from: shops, sequence: {column: id, start: -1}}";
    FlowBench.Run first = bench.start(flow);
    assertThat(first.rows("n"))
        .containsExactly("code|id|city", "w|-1|Oslo", "x|0|Oslo", "y|1|Rome")
        .isEqualTo(first.rows("n"));
    assertThat(bench.start(flow, "{name: s, sql: x}", RunRequest.Mode.DRY_RUN).rows("n"))
        .contains("w|2|Oslo");
    assertThat(bench.rows(flow)).contains("w|2|Oslo", "y|4|Rome");
  }

  @Test
  void computesEachNodeOnceInARunAndLeavesNothing() throws IOException {
    bench.write("b.csv", "v\nold\n");
    FlowBench.Run run =
        bench.start("b: {file: b.csv}\nx: {from: b, sort: v}\ny: {from: b, sort: v}");
    assertThat(run.rows("x")).containsExactly("v", "old");
    bench.write("b.csv", "v\nnew\n");
    assertThat(run.rows("y")).containsExactly("v", "old");

    String runId = run.definition.runId();
    bench.warehouse.execute(
        "update " + bench.database().work("run_log") + " set status = 'success'");
    Leftovers.remove(bench.database(), runId);
    List<TableName> left =
        bench
            .database()
            .read(
                session ->
                    session
                        .dialect()
                        .workspace()
                        .tablesStartingWith(session, Scratch.ofRun(runId).prefix()));
    assertThat(left).isEmpty();
  }

  @Test
  void aDynamicLookupSeesTheTableAndThenEarlierRows() throws IOException {
    bench.write("c.csv", "c,city\nx,Bonn\nn,Bern\n,Graz\nn,Linz\n,Gent\nn,Nice\n");
    String flow =
        "c: {file: c.csv}\nn: {from: c, lookup: {table: shop, match: {code: c}, return: [code, city, id], dynamic: true}}";
    assertThat(
            bench
                .start(flow, "{name: s, source: {flow: n}, target: shop}", RunRequest.Mode.RUN)
                .rows("n"))
        .containsExactly(
            "c|city|code|id",
            "x|Oslo|x|10",
            "n|~|~|~",
            "~|~|~|~",
            "n|Bern|n|~",
            "~|~|~|~",
            "n|Bern|n|~");
    assertThatThrownBy(() -> bench.rows(flow))
        .hasMessageContainingAll("Node 'n'", "dynamic", "target");
  }

  @Test
  void keyMasksAreStableAndRandomOnesAreNot() {
    String flow =
        SOURCES + "m: {from: a, mask: {qty: %s}}\nn: {from: m, sql: select qty from input}";
    List<String> keyed = bench.rows(flow.formatted("key"));
    assertThat(keyed).isEqualTo(bench.rows(flow.formatted("key")));
    assertThat(keyed.get(1))
        .matches("[0-9a-f]{32}")
        .isEqualTo(keyed.get(3))
        .isNotEqualTo(keyed.get(4));
    assertThat(keyed.get(2)).isEqualTo("~");
    List<String> random = bench.rows(flow.formatted("random"));
    assertThat(random)
        .doesNotHaveDuplicates()
        .contains("~")
        .isNotEqualTo(bench.rows(flow.formatted("random")));
  }

  @Test
  void readsAnotherDatabase() {
    bench.other.execute(
        "create table far (id bigint, amount decimal(9,2), seen date); insert into far values (1, 1.5, '2024-02-29'), (2, null, null)");
    assertThat(bench.rows("n: {table: far, connection: other, order_by: id desc}"))
        .containsExactly("id|amount|seen", "2|~|~", "1|1.50|2024-02-29");
    assertThat(bench.rows("n: {query: select id from far where id = :least, connection: other}"))
        .containsExactly("id", "2");
  }

  @Test
  void aMissingFileFailsOrSkips() {
    assertThatThrownBy(() -> bench.start("n: {file: none.csv}").compute("n"))
        .hasMessageContainingAll("Node 'n'", "none.csv", "if_missing");
    assertThat(
            bench
                .start("f: {file: none.csv, if_missing: skip}\nn: {from: f, sort: a}")
                .compute("n"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      {from: a, sort: qyt}                                            # Did you mean 'qty'
      {from: a, filter: nothing_here > 1}                             # nothing_here
      {from: a, sql: select nothing_here from input}                  # nothing_here
      {from: a, aggregate: {qty: sum(id)}, group_by: qty}             # two columns named 'qty'
      {from: a, lookup: {table: nowhere, match: {a: id}, return: b}}  # nowhere
      {file: a.csv, types: {qty: intger}}                             # intger
      {file: a.csv, types: {amount: integer}}                         # amount
      {from: a, java: com.acme.Absent}                                # com.acme.Absent
      {from: a, java: java.lang.String}                               # must implement
      """)
  void validationNamesTheNode(String node, String says) {
    assertThatThrownBy(() -> bench.start(SOURCES + "n: " + node).columns("n"))
        .isInstanceOfSatisfying(
            SluiceException.class,
            e -> assertThat(e.kind()).isEqualTo(SluiceException.Kind.INVALID))
        .hasMessageContainingAll("mappings/m.yaml:5: Node 'n'", says);
  }

  @Test
  void lastNeedsAnOrderThatASqlNodeKeeps() {
    String step = "{name: s, source: {flow: n}, target: shop, duplicates: last}";
    assertThat(
            bench
                .start(
                    SOURCES + "n: {from: a, sql: select id from input}", step, RunRequest.Mode.RUN)
                .columns("n"))
        .hasSize(1);
    assertThatThrownBy(
            () ->
                bench
                    .start(
                        SOURCES + "n: {from: a, sql: select distinct id from input}",
                        step,
                        RunRequest.Mode.RUN)
                    .columns("n"))
        .hasMessageContaining("order_by");
  }

  @Test
  void aLookupRejectsARowWithSeveralMatches() {
    String flow =
        SOURCES + "n: {from: shops, lookup: {table: shop, match: {city: city}, return: id}}";
    assertThat(bench.rows(flow))
        .containsExactly("code|id|city", "w|~|Oslo", "x|~|Oslo", "y|20|Rome");
    assertThat(bench.start(flow).faults("n"))
        .hasSize(2)
        .allMatch(fault -> fault.endsWith("has several rows with city=Oslo"));
  }

  @Test
  void streamsThroughBeans() {
    bench.beans.put(
        "numbers",
        new JavaNode() {
          @Override
          public Map<String, String> columns(Map<String, String> input) {
            return Map.of("Number", "integer");
          }

          @Override
          public Stream<Map<String, String>> transform(
              Stream<Map<String, String>> input, Map<String, String> parameters) {
            return IntStream.rangeClosed(Integer.parseInt(parameters.get("least")), 5000)
                .mapToObj(number -> Map.of("Number", "" + number));
          }
        });
    bench.beans.put("tail", (JavaNode) (input, parameters) -> input.skip(4997));
    assertThat(bench.rows("s: {java: numbers}\nn: {from: s, java: tail}"))
        .containsExactly("number", "4999", "5000");
  }

  @Test
  void aFaultyBeanNamesTheNode() {
    bench.beans.put(
        "throws",
        (JavaNode)
            (input, parameters) -> input.filter(row -> Integer.parseInt(row.get("shop_code")) > 0));
    bench.beans.put("misfit", (JavaNode) (input, parameters) -> Stream.of(Map.of("qty", "many")));
    bench.beans.put("stranger", (JavaNode) (input, parameters) -> Stream.of(Map.of("extra", "1")));
    Map.of(
            "throws",
            "NumberFormatException",
            "misfit",
            "qty = 'many' is not an integer",
            "stranger",
            "'extra'")
        .forEach(
            (bean, says) ->
                assertThatThrownBy(() -> bench.rows(SOURCES + "n: {from: a, java: " + bean + "}"))
                    .hasMessageContainingAll("Node 'n'", says));
  }
}
