package io.sluice.connectors.files;

import static io.sluice.connectors.files.Load.NUMBER;
import static io.sluice.connectors.files.Load.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.database.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ParquetTest extends FileTestBase {

  private byte[] parquet(String query) throws SQLException, IOException {
    Path file = folder.resolve("made");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute("copy (" + query + ") to '" + file + "' (format parquet)");
    }
    return Files.readAllBytes(file);
  }

  @Test
  void valuesComeAsCanonicalText() throws Exception {
    byte[] bytes =
        parquet(
            """
            select 9007199254740993 as "Big ""one\"\"", 0.5::decimal(30,10) as x, 0.1::float as f,
              date '2024-02-29' as d, timestamp '2024-03-10 02:30:00.000601' as t,
              timestamptz '2024-03-10 02:30:00+02' as z, time '08:30' as clock,
              '\\x00\\xff'::blob as raw, {'k': [1, 2]} as nested, true as b, '' as v, null::int as n
            """);
    Load load = write("a.parquet", bytes);
    assertThat(load.columns()).startsWith("Big \"one\"", "x");
    assertThat(load.withLines().rows())
        .containsExactly(
            "1: 9007199254740993|0.5000000000|0.1|2024-02-29|2024-03-10 02:30:00.000601"
                + "|2024-03-10 00:30:00+00|08:30:00|\\x00ff|{\"k\":[1,2]}|true||~");
  }

  @Test
  void decimalsThatWouldLoseDigitsAreRefused() throws Exception {
    String narrow =
        new String(
            parquet("select {'a': [1]} as s, 12345678901234567890.25::decimal(38,2) as x"),
            ISO_8859_1);
    // DuckDB writes none wider than 38, which is an L in the footer. P is 40.
    Load load = write("a.parquet", narrow.replace("\u0015L", "\u0015P").getBytes(ISO_8859_1));

    assertThat(load.fault()).contains("column x has decimals of 40 digits", "`types");
    load.declared = Map.of("X", "double precision");
    assertThat(load.rows()).containsExactly("{\"a\":[1]}|1.2345678901234567e+19");
  }

  @Test
  void textWithoutItsMarkIsTextUnlessBytesAreAskedFor() throws Exception {
    Load load =
        write(
            "a.parquet",
            parquet(
                """
                select * from (values (encode('Köln'), encode('1,5'), unhex(md5('a'))), (encode('Bonn'), null, encode('x')),
                  ('K\\xF6ln'::blob, null, unhex(md5('b')))) t(city, n, hash)"""));

    assertThat(load.as("city", TEXT).as("n", NUMBER).as("hash", TEXT).rows())
        .startsWith("Köln|1.5|\\x0cc175b9c0f1b6a831c399e269772661", "Bonn|~|\\x78")
        .last()
        .asString()
        .startsWith("the bytes in city are not UTF-8 text: \\x4bf66c6e");
    assertThat(
            new Load(folder, "a.parquet")
                .as("city", SqlType.of(SqlType.Kind.BINARY, "blob"))
                .rows())
        .containsExactly("\\x4bc3b66c6e", "\\x426f6e6e", "\\x4bf66c6e");
  }

  @Test
  void thePathIsNeitherAGlobNorAColumn() throws Exception {
    write("n=5/a1.parquet", parquet("select 1 as n"));
    assertThat(write("n=5/a[1].parquet", parquet("select 2 as n")).rows()).containsExactly("2");
  }

  @Test
  void aDamagedFileIsAFaultEvenLateInTheStream() throws Exception {
    byte[] whole = parquet("select range as n from range(400000)");
    assertThat(write("a.parquet", Arrays.copyOf(whole, whole.length / 2)).fault())
        .contains("a.parquet", "damaged");
    Arrays.fill(whole, whole.length / 2, whole.length * 3 / 4, (byte) 0xff);
    assertThat(write("a.parquet", whole).fault()).contains("a.parquet", "damaged");
  }
}
