package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Database;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file as a step's target, from each database. */
abstract class FileTargetContract {
  private static final List<String> TEXTS =
      List.of(
          "",
          " padded ",
          "007",
          "NULL",
          "a,b;c\t\"d\" 'e' \\",
          "one\ntwo\r\nthree\r",
          "<a>&amp;]]>",
          "{\"k\": 1}",
          "+49 (30) 1",
          "ü€😀",
          "Total");

  @TempDir Path folder;
  TestDatabase database;
  LoadFixture sluice;

  abstract TestDatabase newDatabase();

  /** The further columns of this database, and a row of values for them. */
  abstract String ownColumns();

  abstract String ownValues();

  @BeforeEach
  void open() {
    database = newDatabase();
    sluice = new LoadFixture(database, folder);
  }

  @AfterEach
  void close() {
    sluice.close();
    database.close();
  }

  @Test
  void everyFormatReadsBackWithNoValueChanged() {
    String columns =
        "(id bigint, note text, amount decimal(30,3), ratio double precision, born date, fine boolean, "
            + ownColumns()
            + ")";
    database.execute("create table t " + columns);
    database.execute("create table back " + columns);
    database.execute("insert into t (id) values (0)");
    for (String text : TEXTS) {
      database.execute(
          "insert into t values (%s, %s, %s, 1.2345678901234567e-200, '2024-03-04', true, %s)"
              .formatted(
                  9_007_199_254_740_993L + TEXTS.indexOf(text),
                  sluice.project().database("dw").dialect().syntax().text(text),
                  text.isEmpty() ? "-123456789012345678901234567.891" : "1.000",
                  ownValues()));
    }
    for (String ending : List.of("csv", "tsv", "jsonl", "parquet", "xml")) {
      sluice.define(
          """
          steps:
            - {name: out_%1$s, source: {table: t}, order_by: [id], target: {file: out/t.%1$s}}
            - {name: s, source: {file: out/t.%1$s%2$s}, target: back, clear_target: true}
          """
              .formatted(ending, ending.equals("xml") ? ", rows: /rows/row" : ""));

      assertThat(sluice.run(LoadFixture.request(RunRequest.Mode.RUN)))
          .as(ending)
          .allSatisfy(
              step ->
                  assertThat(step.status())
                      .as("%s %s %s", step, sluice.errors(), ending)
                      .isEqualTo(Status.SUCCESS));
      assertThat(rowsOf("back")).as(ending).isEqualTo(rowsOf("t"));
    }
  }

  @Test
  void theStepMapsAndChecksItsRowsAndAReplayWritesAFileOfItsOwn() throws IOException {
    database.execute("create table products (code varchar(9) primary key, price decimal(9,2))");
    database.execute("insert into products values ('a', 1.50)");
    sluice.csv(
        "id,code,qty,note",
        "1,a,2,fine",
        "2,b,1,",
        "3,a,0,",
        "4,a,200,",
        "5,a,1,=1+1",
        "x,a,1,",
        "7,a,1,-",
        "8,a,3,",
        "9,a,1,",
        "9,a,1,");
    sluice.step(
        """
        source: {file: a.csv, types: {qty: integer}}, filter: qty > 0, lookups: {p: {table: products, match: {code: code}}},
        columns: {id: id, Net Amount: qty * p.price, qty: qty, note: note}, errors: {max: 9},
        checks: [{name: sane, condition: qty < 100}, {name: one, unique: [id]}], target: {file: out.csv, types: {id: integer, Net Amount: 'decimal(9,2)'}}""");

    assertThat(sluice.dryRun().counts().of(Count.INSERTED)).isEqualTo(3);
    assertThat(folder.resolve("out.csv")).doesNotExist();
    assertThat(sluice.run().status()).isEqualTo(Status.WARNING);

    String whole = "id,Net Amount,qty,note\r\n1,3.00,2,\"fine\"\r\n7,1.50,1,\"-\"\r\n8,4.50,3,\r\n";
    assertThat(Files.readString(folder.resolve("out.csv"))).isEqualTo(whole);
    assertThat(sluice.errors())
        .extracting(row -> row.line() + " " + row.reasons().get(0).kind())
        .containsExactlyInAnyOrder(
            "3 lookup", "5 check", "6 check", "7 type", "10 unique", "11 unique");

    database.execute("insert into products values ('b', 2)");
    sluice.replay();
    assertThat(Files.readString(folder.resolve("out-" + sluice.runId() + ".csv")))
        .endsWith("note\r\n2,2.00,1,\r\n");
    assertThat(Files.readString(folder.resolve("out.csv"))).isEqualTo(whole);
  }

  @Test
  void rowsThatAFormatCannotHoldAreRejectedAndNoRowsReplaceNothing() throws IOException {
    sluice.write(
        "a.jsonl",
        "{\"t\": \"bell\\u0007\"}\n{\"t\": null}\n{\"t\": \"@SUM(A1)\"}\n{\"t\": \"ok\"}\n");
    sluice.step("source: {file: a.jsonl}, target: {file: out.xml, root: all, row: one}");
    sluice.run();
    assertThat(sluice.errors()).extracting(ErrorRow::line).containsExactly(1L);

    sluice.step("source: {file: a.jsonl}, target: {file: out.csv}");
    sluice.run();
    assertThat(sluice.errors()).extracting(ErrorRow::line).containsExactly(2L, 3L);

    sluice.step("source: {file: a.jsonl}, filter: t = 'none', target: {file: out.csv}");
    assertThat(sluice.run().message()).contains("allow_empty");
    assertThat(Files.readString(folder.resolve("out.csv"))).contains("ok");
  }

  @Test
  void optionsThatWouldLoseRowsAreRefused() {
    Map.of(
            "watermark: {column: id}, target: {file: a.csv}", "{:run_id}",
            "strategy: incremental_update, target: {file: a.csv}", "control_append",
            "recovery: {strategy: resume}, target: {file: 'a{:run_id}.csv'}", "whole",
            "target: {file: a.xls}", ".parquet",
            "target: {file: a.csv, connection: dw}", "is a database")
        .forEach(
            (options, says) -> {
              sluice.step("source: {table: t}, " + options);
              assertThatThrownBy(sluice::mapping).hasMessageContaining(says);
            });
  }

  private List<List<String>> rowsOf(String table) {
    Database target = sluice.project().database("dw");
    List<List<String>> rows = new ArrayList<>();
    return target.read(
        session -> {
          String texts =
              target.dialect().catalog().find(session, table).orElseThrow().columns().stream()
                  .map(
                      column -> target.dialect().conversions().asText(column.name(), column.type()))
                  .collect(Collectors.joining(", "));
          session.stream(
              "select %s from %s t order by t.id".formatted(texts, table),
              all -> all.forEach(row -> rows.add(new ArrayList<>(row))));
          return rows;
        });
  }
}
