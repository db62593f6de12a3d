package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JsonLinesTest extends FileTestBase {

  @Test
  void valuesKeepTheirTextAndAnyLineMayBringAKey() {
    Load load =
        write(
            "a.jsonl",
            """
            {"id": 9007199254740993, "x": 0.10000000000000000001, "v": ""}

            {"V": "a\\nb", "ID": 2, "x": null, "late": {"k": [1.10, "}"]} }
            """);
    assertThat(load.columns()).containsExactly("id", "x", "v", "late");
    assertThat(load.withLines().rows())
        .containsExactly(
            "1: 9007199254740993|0.10000000000000000001||~", "3: 2|~|a\nb|{\"k\": [1.10, \"}\"]}");
  }

  @Test
  void onlyStringsHaveASpelling() {
    Load load =
        write("a.jsonl", "{\"n\":1.234}\n{\"n\":\"1.234\"}\n{\"n\":\"7,25\"}\n{\"n\":1E3}\n");
    assertThat(load.as("n", NUMBER).rows()).containsExactly("1.234", "1234", "7.25", "1000");
    assertThat(write("a.jsonl", "{\"n\":NaN}").as("n", NUMBER).rows()).containsExactly("!NaN");
  }

  @Test
  void aBadLineIsIsolated() {
    String deep = "{\"a\":" + "[".repeat(5_000);
    Load load =
        write(
            "a.jsonl",
            "{\"a\":1,\"b\n{\"a\":1}{\"a\":2}\n7\n{\"a\":1,\"A\":2}\n{\"a\":\"\\u0000\"}\n"
                + (deep + "\n{\"a\":3}"));
    assertThat(load.rows())
        .containsExactly(
            "the row is not one JSON object: {\"a\":1,\"b",
            "the row is not one JSON object: {\"a\":1}{\"a\":2}",
            "the row is not one JSON object: 7",
            "the row has the key 'A' twice: {\"a\":1,\"A\":2}",
            "the row holds a character that cannot be stored (NUL, or half a surrogate pair):"
                + " {\"a\":\"\\u0000\"}",
            "the row is not one JSON object: " + deep,
            "3");
  }

  @Test
  void aJsonDocumentIsRefused() {
    assertThat(write("a.jsonl", "[\n{\"a\":1},\n{\"a\":2}\n]").fault()).contains("on each line");
    assertThat(write("a.jsonl", "").fault()).contains("a.jsonl", "empty");
  }
}
