package io.sluice.app.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.tree.XmlInput;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An XML file and a mainframe file, beside their bare parsers and the same rows as CSV. */
final class FormatsBenchmark {
  /** Of a record, and about that of a row of XML. */
  private static final int ROW_BYTES = 500;

  private static final Charset EBCDIC = Charset.forName("IBM037");
  private static final String NOTE =
      "Delivered to the back door, as agreed with the customer. ".repeat(4).strip();
  private static final String COPYBOOK =
      """
      01 SALE.
         05 ID        PIC 9(9) COMP.
         05 BATCH     PIC X(8).
         05 SOLD-ON   PIC X(10).
         05 QTY       PIC S9(3).
         05 AMOUNT    PIC S9(9)V99 COMP-3.
         05 CUSTOMER  PIC X(40).
         05 NOTE      PIC X(300).
         05 FILLER    PIC X(129).""";
  private static final String SALE =
      """
        <sales:sale id="%d">
          <sales:soldOn>%s</sales:soldOn>
          <sales:qty>%d</sales:qty>
          <sales:amount currency="EUR">%s</sales:amount>
          <sales:customer>%s</sales:customer>
          <sales:note>%s</sales:note>
        </sales:sale>
      """;
  private static final Map<String, String> OPTIONS =
      Map.of(
          "csv", "",
          "xml", "rows: /sales/sale, fields: {batch: ../@batch}",
          "ebcdic", "copybook: sale.cpy, encoding: IBM037");

  private FormatsBenchmark() {}

  static void run() {
    for (String megabytes : Settings.list("megabytes", "200,2000")) {
      try (Warehouse warehouse = Warehouse.start("postgresql");
          Project project = new Project(warehouse)) {
        measure(warehouse, project, Long.parseLong(megabytes) * 1_000_000 / ROW_BYTES);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void measure(Warehouse warehouse, Project project, long rows) throws IOException {
    Figures figures = new Figures("postgresql, %,d rows, seconds".formatted(rows));
    Files.writeString(project.file("sale.cpy"), COPYBOOK);
    String expected = null;
    for (String format : Settings.list("formats", "csv,xml,ebcdic")) {
      Path file = project.file("sales." + format);
      write(file, format, rows);
      String source = "{file: sales.%s, %s}".formatted(format, OPTIONS.get(format));
      warehouse.database.execute(
          """
          drop table if exists sale; create table sale (id int primary key, batch text, sold_on date,
            qty int, amount decimal(11,2), customer text, note text); checkpoint""");
      double seconds =
          project.served(project.newMapping("source: " + source + ", target: sale")).seconds();
      String name =
          format.equals("csv")
              ? "csv"
              : "%s, %d MB".formatted(format, Files.size(file) / 1_000_000);
      figures.add(name, seconds, "csv");
      figures.add(
          format + ", reader alone", Figures.seconds(() -> read(project, file, source, rows)));
      if (format.equals("xml")) {
        figures.add("xml, Aalto alone", Figures.seconds(() -> parse(file)));
      }
      String sums =
          warehouse
              .database
              .rows(
                  "select count(*), sum(qty * amount), max(sold_on), max(batch), sum(length(customer || note)) from sale")
              .get(0);
      expected = expected == null ? sums : expected;
      assertThat(sums).startsWith(rows + "|").isEqualTo(expected);
      Files.delete(file);
    }
    figures.print();
  }

  private static void write(Path file, String format, long rows) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      String start =
          switch (format) {
            case "csv" -> "id,batch,sold_on,qty,amount,customer,note\n";
            case "xml" -> "<sales:sales xmlns:sales='urn:example:sales' batch='march'>\n";
            default -> "";
          };
      out.write(start.getBytes(UTF_8));
      for (int id = 1; id <= rows; id++) {
        out.write(row(format, id));
      }
      out.write((format.equals("xml") ? "</sales:sales>" : "").getBytes(UTF_8));
    }
  }

  private static byte[] row(String format, int id) {
    String day = "2024-03-" + (10 + id % 20);
    int qty = 1 + id % 9;
    int cents = 100_000 + id % 900_000;
    String amount = BigDecimal.valueOf(cents, 2).toString();
    String customer = "Customer number " + id % 50_000;
    if (format.equals("csv")) {
      return (id + ",march," + day + "," + qty + "," + amount + "," + customer + ",\"" + NOTE
              + "\"\n")
          .getBytes(UTF_8);
    }
    if (format.equals("xml")) {
      return SALE.formatted(id, day, qty, amount, customer, NOTE).getBytes(UTF_8);
    }
    ByteBuffer record = ByteBuffer.wrap(" ".repeat(ROW_BYTES).getBytes(EBCDIC)).putInt(id);
    record.put(("march   " + day + "00" + (char) ('A' + qty - 1)).getBytes(EBCDIC));
    record.put(HexFormat.of().parseHex("00000" + cents + "C")).put(customer.getBytes(EBCDIC));
    return record.put(71, NOTE.getBytes(EBCDIC)).array();
  }

  /** Finds the columns and decodes every value, as a load does, without a database. */
  private static void read(Project project, Path file, String source, long rows) {
    String mapping = "steps: [{name: s, target: t, source: %s}]".formatted(source);
    String absolute = mapping.replace("sale.cpy", "'" + project.file("sale.cpy") + "'");
    LoadStep step = (LoadStep) MappingReader.read("m", absolute).steps().get(0);
    SourceFile named = new SourceFile(file.toString(), file);
    FileTable table =
        FileFormats.builtIn((Source.File) step.source()).describe(named, Set.of()).get(named);
    long values = 0;
    try (FileRecords records = table.opener().open()) {
      while (records.next()) {
        for (int field = 0; field < table.names().size(); field++) {
          values += records.value(field) == null ? 0 : 1;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(values).isEqualTo(rows * table.names().size());
  }

  private static void parse(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      XMLStreamReader xml = XmlInput.factory().createXMLStreamReader(bytes);
      while (xml.hasNext()) {
        xml.next();
      }
    } catch (IOException | XMLStreamException e) {
      throw new IllegalStateException(e);
    }
  }
}
