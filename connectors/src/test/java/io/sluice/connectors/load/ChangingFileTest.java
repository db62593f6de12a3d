package io.sluice.connectors.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that changes while it is read. The guard lies before any database, so one will do. */
@Slow
class ChangingFileTest extends LoadCase {
  private static final int BEFORE_THE_FIRST_PASS = 1;
  private static final int AT_THE_FOURTH_ROW = 5;
  private static final String FULL_EXTRACT = "strategy: incremental_update, delete_missing: true";
  private static final List<String> STRATEGIES =
      List.of(
          "strategy: append",
          "strategy: control_append",
          "clear_target: true",
          FULL_EXTRACT,
          "strategy: incremental_update, recovery: {strategy: resume, commit_every: 2}");

  private interface Change {
    void make() throws IOException;
  }

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.duckdb();
  }

  @BeforeEach
  void fillTarget() {
    sql(
        "create table t (id int primary key, n decimal(9,2))",
        "insert into t values (1, 0), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "csv.gz", "jsonl", "xlsx", "parquet"})
  void anUploadOverTheFileStopsEveryStrategyAndAFlow(String format) throws IOException {
    Path file = meddled("a." + format);
    byte[] whole = content(format, 6);
    byte[] shorter = content(format, 5);
    String source = "{file: %s}".formatted(file.getFileName());
    for (String strategy : STRATEGIES) {
      sluice.step("source: %s, target: t, %s".formatted(source, strategy));
      Files.write(file, whole);
      assertStops(file, AT_THE_FOURTH_ROW, () -> Files.write(file, shorter));
    }
    sluice.define(
        "flow: {f: %s}\nsteps: [{name: s, source: {flow: f}, target: t, %s}]"
            .formatted(source, FULL_EXTRACT));
    Files.write(file, whole);
    assertStops(file, BEFORE_THE_FIRST_PASS, () -> Files.write(file, shorter));

    Files.write(file, whole);
    assertStep(sluice.run(), "success read=6 updated=6");
  }

  @Test
  void aChangeBetweenTheSurveyOfSpellingsAndTheReadingCounts() throws IOException {
    Path file = fullExtract("id;n\n1;1\n2;7,25\n");
    int movesToTheDoubt = 3;
    int movesOfTheSurvey = 4;

    assertStops(
        file,
        movesToTheDoubt + movesOfTheSurvey + 1,
        () -> Files.writeString(file, "id;n\n1;1\n2;1.234\n"));
  }

  @Test
  void soDoesAFileThatGrowsIsReplacedOrGoes() throws IOException {
    String text = "id,n\n1,1\n2,2\n3,3\n4,4\n";
    Path file = fullExtract(text);
    assertStops(
        file, AT_THE_FOURTH_ROW, () -> Files.writeString(file, "5,", StandardOpenOption.APPEND));

    Path next = Files.writeString(folder.resolve("next"), text);
    assertStops(
        file, AT_THE_FOURTH_ROW, () -> Files.move(next, file, StandardCopyOption.REPLACE_EXISTING));
    assertStops(file, AT_THE_FOURTH_ROW, () -> Files.delete(file));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aRewriteThatKeepsSizeAndTimeIsSeen() throws IOException {
    Path file = fullExtract("id,n\n1,1\n2,2\n3,3\n4,4\n");
    FileTime modified = Files.getLastModifiedTime(file);

    assertStops(
        file,
        AT_THE_FOURTH_ROW,
        () ->
            Files.setLastModifiedTime(
                Files.writeString(file, "id,n\n1,9\n2,9\n3,9\n4,9\n"), modified));
  }

  @Test
  void aFileOfAGlobThatHasBeenReadStillCountsAndOnceForgetsIt() throws IOException {
    Path first = Files.writeString(meddled("1.csv"), "id,n\n1,1\n");
    Files.writeString(meddled("2.csv"), "id,n\n2,2\n");
    sluice.step("source: {file: '*.meddled', once: true}, target: t, strategy: incremental_update");
    beforeMove(
        meddled("2.csv"), BEFORE_THE_FIRST_PASS, () -> Files.writeString(first, "id,n\n1,10\n"));

    assertStopped(first);
    assertStep(sluice.run(), "success read=2 updated=2");
    assertRows("select id, n from t where n > 0 order by id", "1|10.00", "2|2.00");
  }

  @Test
  void aFullExtractWhoseFilesAreStillArrivingDeletesNothing() throws IOException {
    Path first = Files.writeString(meddled("1.csv"), "id,n\n1,1\n2,2\n3,3\n4,4\n");
    sluice.step("source: {file: '*.meddled'}, target: t, " + FULL_EXTRACT);
    beforeMove(
        first, AT_THE_FOURTH_ROW, () -> Files.writeString(meddled("2.csv"), "id,n\n5,5\n6,6\n"));

    assertThat(sluice.run().message()).contains("2.csv.meddled: the file arrived while");
    assertStep(sluice.run(), "success read=6 updated=6");
  }

  private Path fullExtract(String text) throws IOException {
    Path file = Files.writeString(meddled("a.csv"), text);
    sluice.step("source: {file: %s}, target: t, %s".formatted(file.getFileName(), FULL_EXTRACT));
    return file;
  }

  private Path meddled(String name) {
    return folder.resolve(name + MeddledFormat.ENDING);
  }

  private void assertStops(Path file, int move, Change change) {
    beforeMove(file, move, change);
    assertStopped(file);
  }

  private static void beforeMove(Path file, int move, Change change) {
    MeddledFormat.beforeMove(
        file,
        move,
        () -> {
          try {
            change.make();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private void assertStopped(Path file) {
    StepResult result = sluice.run();

    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message())
        .contains(file.getFileName() + ": the file changed while", "settle");
    assertRows("select count(*), sum(n) from t", "6|0.00");
    assertErrors();
  }

  /** Rows from 1, whose {@code n} is their id. */
  private byte[] content(String format, int rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    switch (format) {
      case "csv" -> bytes.write(lines("id,n\n", "%1$d,%1$d\n", rows));
      case "jsonl" -> bytes.write(lines("", "{\"id\": %1$d, \"n\": %1$d}\n", rows));
      case "csv.gz" -> {
        try (OutputStream packed = new GZIPOutputStream(bytes)) {
          packed.write(content("csv", rows));
        }
      }
      case "xlsx" -> {
        try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
          Worksheet sheet = workbook.newWorksheet("Sales");
          sheet.value(0, 0, "id");
          sheet.value(0, 1, "n");
          for (int row = 1; row <= rows; row++) {
            sheet.value(row, 0, row);
            sheet.value(row, 1, row);
          }
        }
      }
      default -> {
        Path made = folder.resolve("made");
        sql(
            "copy (select range + 1 as id, range + 1 as n from range(%d)) to '%s' (format parquet)"
                .formatted(rows, made));
        bytes.write(Files.readAllBytes(made));
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] lines(String header, String line, int rows) {
    return IntStream.rangeClosed(1, rows)
        .mapToObj(line::formatted)
        .collect(Collectors.joining("", header, ""))
        .getBytes(UTF_8);
  }
}
