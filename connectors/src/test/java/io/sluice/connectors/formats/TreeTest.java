package io.sluice.connectors.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.input.file.FileFormats;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreeTest {
  static final String ORDERS =
      """
      <o:batch xmlns:o="urn:orders" day="2024-03-01">
        <order no="1"><id scheme="own">7</id><id scheme="GLN">40</id>
          <line n="1"><sku>007</sku><price cur="EUR">1.50</price><tag>a</tag><tag>b</tag></line>
          <line n="2"><sku><![CDATA[<b>]]> &amp; c</sku><price/><box><size>L</size></box></line>
          <buyer><name>Jürgen</name></buyer>
        </order>
        <order no="2"><line n="1"><sku>x</sku></line></order>
        <count>3</count>
      </o:batch>""";
  private static final String LINES = "rows: /batch/order/line";

  @TempDir Path folder;

  @Test
  void xmlGivesAttributesAndTheValuesOfParentsBeforeAndAfterTheRows() {
    Read read =
        Read.of(
            "a.xml",
            ORDERS,
            """
            rows: /x:batch/order/line, fields: {no: ../@no, gln: "../id[@scheme='GLN']", own: '../id[1]',
              buyer: ../buyer/name, of: /batch/count, day: ../../@day, cur: price/@cur, gone: ../nothing}""");
    assertThat(read.columns()).endsWith("gone", "n", "sku", "price", "tag");
    assertThat(read.rows())
        .containsExactly(
            "3: 1|40|7|Jürgen|3|2024-03-01|EUR|~|1|007|1.50|[\"a\",\"b\"]",
            "4: 1|40|7|Jürgen|3|2024-03-01|~|~|2|<b> & c|~|~",
            "7: 2|~|~|~|3|2024-03-01|~|~|1|x|~|~");
    assertThat(read.guesses()).containsExactly("no row has ../nothing");
  }

  @Test
  void severalValuesForAColumnThatIsLoadedRejectTheRow() {
    assertThat(Read.of("a.xml", ORDERS, LINES).expecting("tag").values().get(0))
        .startsWith("!tag has 2 values")
        .contains("sku=007", "[\"a\",\"b\"]");
    assertThat(Read.of("a.xml", ORDERS, LINES + ", fields: {id: ../id}").values())
        .map(row -> row.startsWith("!../id has 2 values"))
        .containsExactly(true, true, false);
  }

  @Test
  void rowsThatAreValuesOrShareOneLine() {
    assertThat(
            Read.of(
                    "feed",
                    "<r><rate c='USD'>1.1</rate><rate c='GBP'>.8</rate></r>",
                    "rows: r/rate")
                .rows())
        .containsExactly("1: USD|1.1", "2: GBP|.8");
    assertThat(
            Read.of(
                    "a.json",
                    "{\"d\": [[1, \"a\"], [2]]}",
                    "rows: /d, fields: {a: '[1]', b: '[2]'}")
                .values())
        .containsExactly("1|a", "2|~");
    assertThat(Read.of("a.xml", "<r><i n='1'/></r>", "rows: /r/i").columns()).containsExactly("n");
    assertThat(Read.of("a.json", "{\"d\": [1, 2]}", "rows: /d").values()).containsExactly("1", "2");
    assertThat(Read.of("a.xml", "<r>a<b>c</b>d</r>", "rows: /r, fields: {all: .}").values())
        .containsExactly("acd|c");
  }

  @Test
  void jsonKeepsDigitsAndNestedValues() {
    String json =
        """
        [{"id": 9007199254740993, "p": 1.10, "o": {"t": ["x", "y\\n"], "e": {}}, "@n": true},
         {"ID": 2, "o": null}, 5,
         {"id": 3, "id": 4}]""";
    assertThat(Read.of("a.json", json, "fields: {second: 'o/t[2]'}").expecting("id").rows())
        .containsExactly(
            "1: y\n|9007199254740993|1.10|{\"t\":[\"x\",\"y\\n\"],\"e\":{}}|true",
            "2: ~|2|~|~|~",
            "2: !the row is not a JSON object: 5",
            "3: !id has 2 values (choose one under `fields`, as in name[1], or make them the `rows`): id=[\"3\",\"4\"]");
  }

  @Test
  void aDocumentIsToldFromJsonLines() {
    for (String json :
        List.of(
            "{\"a\":1}\n{\"a\":2}", "\ufeff [{\"a\":1},{\"a\":2}]", "{\n\"a\":1}\n{\n\"a\":2}")) {
      assertThat(Read.of("a.json", json, "").values()).containsExactly("1", "2");
    }
    assertThat(
            Read.of(
                    "a.jsonl",
                    "{\"k\":1,\"r\":[{\"a\":2}]}\n{\"r\":{\"a\":3},\"k\":4}",
                    "rows: /r, fields: {k: ../k}")
                .rows())
        .containsExactly("1: 1|2", "2: 4|3");
    assertThat(Read.of("a.json", "{\n\"d\": {\"r\": [{\"a\": 1}]}}", "").fault())
        .contains("`rows: /d/r`");
    assertThat(Read.of("a.xml", ORDERS, "").fault()).contains("`rows: /batch/order`");
  }

  @Test
  void theCommonestRowsAreSuggestedAndWhatTheyLeaveOutIsNamed() {
    String xml =
        "<a><pay/><pay/>" + "<line><n>1</n><item><m>2</m></item></line>".repeat(3) + "</a>";
    assertThat(Read.of("a.xml", xml, "").fault()).contains("`rows: /a/line`");
    assertThat(Read.of("a.xml", xml, "rows: /a/line").guesses())
        .containsExactly("what is empty or nested is not read: item");
  }

  @Test
  void aPathThatMatchesNothingIsAFaultButAnEmptyArrayIsNot() {
    assertThat(Read.of("a.xml", ORDERS, "rows: /batch/Order").fault())
        .isEqualTo(
            "a.xml: `rows: /batch/Order` matches nothing: /batch has order, count, and no Order.");
    for (String json : List.of("{\"a\": []}", "{\"a\": null}", "{\"a\": [{\"b\": []}]}")) {
      assertThat(Read.of("a.json", json, "rows: /a/b").rows()).isEmpty();
    }
    assertThat(Read.of("a.json", "{\"a\": [{\"c\": []}]}", "rows: /a/b").fault())
        .contains("/a has c");
    assertThat(Read.of("a.xml", ORDERS, "rows: //line").fault()).contains("is no path");
    assertThat(Read.of("a.xml", ORDERS, LINES + ", fields: {a: ../../../x}").fault())
        .contains("leads out");
    assertThat(Read.of("a.xml", ORDERS, LINES + ", fields: {a: ../line/sku}").fault())
        .contains("back into");
  }

  @Test
  void encodingsComeFromTheDocumentOrTheSource() {
    String xml = "<r><a>Köln</a></r>";
    String declared = "<?xml version='1.0' encoding='windows-1252'?>" + xml;
    for (Read read :
        List.of(
            Read.of("a.xml", declared.getBytes(ISO_8859_1), "rows: /r"),
            Read.of("a.xml", declared, "rows: /r, encoding: UTF-8"),
            Read.of("a.xml", xml.getBytes(UTF_16), "rows: /r"),
            Read.of("a.xml", "\ufeff" + xml, "rows: /r"),
            Read.of("a.xml", xml.getBytes(ISO_8859_1), "rows: /r, encoding: ISO-8859-1"),
            Read.of("a.json", "[{\"a\":\"Köln\"}]".getBytes(UTF_16), ""))) {
      assertThat(read.values()).containsExactly("Köln");
    }
    assertThat(Read.of("a.xml", xml.getBytes(ISO_8859_1), "rows: /r").fault())
        .contains("`encoding`");
  }

  @Test
  void entitiesAreNeverExpanded() throws IOException {
    Path own = Files.writeString(folder.resolve("own.dtd"), "<!ENTITY e 'from the file'>");
    String named = "<!DOCTYPE r SYSTEM '" + own.toUri() + "'>";
    assertThat(Read.of("a.xml", named + "<r><a>1</a></r>", "rows: /r").values())
        .containsExactly("1");
    assertThat(Read.of("a.xml", named + "<r><a>&e;</a></r>", "rows: /r").fault())
        .startsWith("a.xml, line 1");
    assertThat(
            Read.of("a.xml", "<!DOCTYPE r [<!ENTITY e 'x'>]><r><a>1</a></r>", "rows: /r").fault())
        .contains("no DTD");
  }

  @Test
  void aBreachOfTheSchemaRejectsItsRowOrElseTheFile() throws IOException {
    Path xsd =
        Files.writeString(
            folder.resolve("r.xsd"),
            """
            <schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="r"><complexType><sequence>
              <element name="i" maxOccurs="unbounded"><complexType>
                <sequence><element name="n" type="int"/></sequence><attribute name="a" type="int"/>
              </complexType></element>
              <element name="end" type="date"/>
            </sequence></complexType></element></schema>""");
    String options = "rows: /r/i, xsd: '" + xsd + "'";
    String rows = "<r><i><n>x</n></i><i><n>2</n></i><i a='b'><n>3</n></i><i/>";
    assertThat(Read.of("a.xml", rows + "<end>2024-01-01</end></r>", options).values())
        .map(row -> row.replaceAll(" breaks the XSD.*", ""))
        .containsExactly("!<n>", "2|~", "!<i>", "!<i>");
    assertThat(Read.of("a.xml", rows + "\n<end>soon</end></r>", options).fault())
        .contains("line 2", "<end>");
  }

  @Test
  void aLargeFileIsSurveyedAgainWhenItHasChanged() throws IOException {
    FileFormats formats = Read.of("a.xml", "", "rows: /r").formats();
    for (String name : List.of("a", "b")) {
      Path file = folder.resolve("a.xml");
      Files.writeString(file, "<r " + name + "='1'/>" + " ".repeat(1_000_000));
      SourceFile source = new SourceFile("a.xml", file);
      assertThat(formats.describe(source, Set.of()).get(source).names()).containsExactly(name);
    }
  }

  @Test
  void damageAndLimitsEndTheFile() {
    assertThat(Read.of("a.xml", "<r>\n<a>1</a>", "rows: /r/a").fault())
        .contains("line 2", "cut off");
    assertThat(Read.of("a.xml", "<r>&#0;</r>", "rows: /r").fault()).contains("not well-formed");
    assertThat(Read.of("a.xml", "<r>&#xd800;</r>", "rows: /r").fault()).contains("not well-formed");
    assertThat(Read.of("a.json", "[{\"a\": 1},", "").fault()).contains("cut off");
    assertThat(Read.of("a.xml", "<r>".repeat(1_001), "rows: /r").fault()).contains("1,000 levels");
    assertThat(Read.of("a.json", "[".repeat(1_001), "").fault()).contains("1,000 levels");
    assertThat(Read.of("a.xml", "<r><!--" + "x".repeat(21_000_000), "rows: /r").fault())
        .contains("20 MB");
    assertThat(Read.of("a.json", "[{\"a\":\"" + "x".repeat(10_000_001) + "\"}]", "").fault())
        .contains("10,000,000");
  }

  @Test
  void parentsValuesReachTheirRowsWhereverTheyStand() {
    Random random = new Random(1);
    for (int round = 0; round < 60; round++) {
      List<String> expected = new ArrayList<>();
      Generated root = generate(random, 0, "", expected);
      if (!expected.isEmpty()) {
        String fields = ", fields: {a: ../../../v, b: ../../v, c: ../v, v: v}";
        assertThat(Read.of("a.xml", root.xml(), "rows: /e/e/e/e" + fields).values())
            .isEqualTo(expected);
        assertThat(Read.of("a.json", root.json(), "rows: /e/e/e" + fields).values())
            .isEqualTo(expected);
      }
    }
  }

  private record Generated(String xml, String json) {}

  private static Generated generate(Random random, int depth, String above, List<String> rows) {
    String value = random.nextInt(4) == 0 ? null : "v" + random.nextInt(1_000);
    String values = above + (value == null ? "~" : value);
    List<String> xml = new ArrayList<>();
    List<String> items = new ArrayList<>();
    for (int i = depth == 3 ? 0 : random.nextInt(4); i > 0; i--) {
      Generated child = generate(random, depth + 1, values + "|", rows);
      xml.add(child.xml());
      items.add(child.json());
    }
    List<String> json = new ArrayList<>();
    if (depth == 3) {
      rows.add(values);
    } else {
      json.add("\"e\":" + items);
      json.add("\"other\":{\"v\":0,\"e\":[{}]}");
      xml.add(random.nextInt(xml.size() + 1), "<other><v>0</v><e/></other>");
    }
    if (value != null) {
      xml.add(random.nextInt(xml.size() + 1), "<v>" + value + "</v>");
      json.add("\"v\":\"" + value + "\"");
    }
    Collections.shuffle(json, random);
    return new Generated("<e>" + String.join("", xml) + "</e>", "{" + String.join(",", json) + "}");
  }
}
