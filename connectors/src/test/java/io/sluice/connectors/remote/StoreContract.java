package io.sluice.connectors.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Count;
import io.sluice.core.ledger.Status;
import io.sluice.core.load.Phase;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FileStores;
import io.sluice.spi.yaml.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every place for files must do. */
abstract class StoreContract {
  @TempDir Path folder;
  TestDatabase database;
  LoadFixture sluice;
  FileStore store;

  /** The YAML of the connection {@code far}; null for the project's own folder. */
  abstract String connection();

  @BeforeEach
  void open() {
    database = TestDatabase.postgresql();
    String connection = connection();
    sluice = new LoadFixture(database, folder, connection == null ? "" : "far: " + connection);
    store =
        FileStores.open(
            sluice.project().folder(), connection == null ? null : "far", new Origin("m", 1));
  }

  @AfterEach
  void close() {
    store.close();
    sluice.close();
    database.close();
  }

  @Test
  void anUploadAppearsOnlyWhenItIsPublishedWhateverItsName() {
    String path = "out/a *? ü+%&.csv";
    put(path, "old");
    FileStore.Entry old = store.find(path).orElseThrow();
    String abandoned = upload(path, "abandoned");
    store.withdraw(abandoned, path);
    store.withdraw(abandoned, path);
    String ticket = upload(path, "newer");
    assertThat(text(path)).isEqualTo("old");

    assertThat(store.publish(abandoned, path)).isFalse();
    assertThat(store.publish(ticket, path)).isTrue();
    store.publish(ticket, path);

    assertThat(text(path)).isEqualTo("newer");
    assertThat(store.read(old, new ByteArrayOutputStream())).isFalse();
    assertThat(files("out")).containsExactly(path);
    assertThat(files("nowhere")).isEmpty();
  }

  @Test
  void aGlobThatReachesTooDeepIsRefused() {
    deliver("d/".repeat(100) + "a.csv", "id\n1\n");
    load("file: '**/*.csv'");
    assertThat(sluice.run().message()).contains("100 folders");
  }

  @Test
  void filesAreLoadedAndThenArchivedAndADryRunConsumesNothing() {
    deliver("in/a.csv", "id\n1\nx\n");
    deliver("in/eu/b.csv", "id\n2\n");
    deliver("in/c.csv.filepart", "id\n3");
    load("file: 'in/**', archive: in/done, if_missing: skip");

    assertThat(sluice.dryRun().counts().of(Count.READ)).isEqualTo(3);
    assertThat(files("in")).containsExactly("in/a.csv", "in/c.csv.filepart", "in/eu/b.csv");

    assertThat(sluice.run().status()).isEqualTo(Status.WARNING);
    String archive = "in/done/" + sluice.runId();
    assertThat(files("in"))
        .containsExactly("in/c.csv.filepart", archive + "/a.csv", archive + "/eu/b.csv");
    assertThat(text(archive + "/a.csv")).isEqualTo("id\n1\nx\n");
    assertThat(sluice.errors())
        .extracting(row -> row.file() + ":" + row.line())
        .containsExactly("in/a.csv:3");
    assertThat(sluice.run().status()).isEqualTo(Status.SKIPPED);
    assertIds("1", "2");
  }

  @Slow
  @Test
  void partsFindTheirFilesAgainWhichAreThenArchived() {
    deliver("in/a.csv", "id\n1\n");
    deliver("in/b.csv", "id\n2\n");
    database.execute("create table t (id int)");
    sluice.step(
        "source: {%s file: 'in/*.csv', archive: done}, target: t, partitions: 2"
            .formatted(place()));

    assertThat(sluice.run().status()).isEqualTo(Status.SUCCESS);

    assertThat(sluice.phases()).contains(Phase.GATHER);
    assertIds("1", "2");
    assertThat(files("in")).isEmpty();
    assertThat(files("done")).hasSize(2);
  }

  @Test
  void aKillBetweenCommitAndArchivingLosesAndDoublesNothing() {
    deliver("in/a.csv", "id\n1\n");
    deliver("in/b.csv", "id\n2\n");
    load("file: 'in/*.csv', archive: done, if_missing: skip");
    killBefore(Phase.APPLY);
    assertThat(files("in")).hasSize(2);
    killBefore(Phase.DROP);
    String killed = sluice.runId();
    assertIds("1", "2");
    assertThat(sluice.dryRun().status()).isEqualTo(Status.SKIPPED);
    deliver("in/b.csv", "id\n30\n");

    assertThat(sluice.run().counts().of(Count.INSERTED)).isEqualTo(1);

    assertIds("1", "2", "30");
    assertThat(files("in")).isEmpty();
    assertThat(files("done"))
        .containsExactlyInAnyOrder(
            "done/" + killed + "/a.csv", "done/" + sluice.runId() + "/b.csv");
  }

  @Test
  void aFileThatGrowsBeforeItIsArchivedIsNotLoadedTwice() {
    deliver("a.csv", "id\n1\n");
    load("file: a.csv, archive: done");
    sluice.before(Phase.DROP, () -> deliver("a.csv", "id\n1\n2\n"));

    assertThat(sluice.run().message()).contains("a.csv has grown");
    assertThat(sluice.run().status()).isEqualTo(Status.ERROR);
    deliver("a.csv", "id\n2\n");
    sluice.run();

    assertIds("1", "2");
    assertThat(store.find("a.csv")).isEmpty();
  }

  @Test
  void onceAndMarkersChooseFilesInFlowsToo() {
    deliver("in/a.csv", "id\n1\n");
    deliver("in/a.csv.ok", "");
    deliver("in/b.csv", "id\n2\n");
    database.execute("create table t (id int)");
    sluice.define(
        "flow: {rows: {%s file: 'in/*', once: true, marker: .ok}}\nsteps: [{name: s, source: {flow: rows}, target: t}]"
            .formatted(place()));
    assertThat(sluice.run().message()).isNull();
    assertIds("1");

    deliver("in/b.csv.ok", "");
    deliver("in/a.csv", "id\n1\n3\n");
    sluice.run();

    assertThat(sluice.run().status()).isEqualTo(Status.SKIPPED);
    assertIds("1", "2", "3");
  }

  @Test
  void underOnceAnArchivedNameIsFreeForTheNextDelivery() {
    load("file: a.csv, archive: done, once: true");
    for (String id : List.of("1", "20", "20")) {
      deliver("a.csv", "id\n" + id + "\n");
      sluice.run();
      assertThat(store.find("a.csv")).isEmpty();
    }
    assertIds("1", "20");
  }

  @Test
  void aTargetFileAppearsOnceAndWholeWhereverTheWorkerDies() {
    database.execute("create table t as select 1 as id");
    sluice.step(
        "source: {table: t}, watermark: {column: id}, target: {%s file: 'out/t-{:run_id}.jsonl'}"
            .formatted(place()));
    sluice.dryRun();
    // The commit fails after the upload.
    database.execute(
        "create function die() returns trigger language plpgsql as $$ begin raise 'killed'; end $$");
    String moves = sluice.project().database("dw").work("file_moves");
    database.execute(
        "create trigger dying before update on %s for each row execute function die()"
            .formatted(moves));
    assertThat(sluice.run().status()).isEqualTo(Status.ERROR);
    assertThat(files("out")).isEmpty();
    database.execute("drop trigger dying on " + moves);

    killBefore(Phase.DROP);
    String first = "out/t-" + sluice.runId() + ".jsonl";
    assertThat(files("out")).allMatch(path -> path.startsWith("out/."));
    database.execute("insert into t values (2)");
    sluice.run();
    String second = "out/t-" + sluice.runId() + ".jsonl";
    sluice.run();

    assertThat(files("out")).containsExactlyInAnyOrder(first, second);
    assertThat(text(first) + text(second)).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
  }

  /** The keys that name the store in a mapping. */
  String place() {
    return connection() == null ? "" : "connection: far,";
  }

  void load(String source) {
    database.execute("create table t (id int)");
    sluice.step("source: {%s %s}, target: t".formatted(place(), source));
  }

  /** Runs until the worker dies before a phase, and then gives the run up. */
  void killBefore(Phase phase) {
    sluice.before(
        phase,
        () -> {
          throw new IllegalStateException("killed");
        });
    assertThatThrownBy(sluice::run).hasMessage("killed");
    sluice.abort();
  }

  void assertIds(String... ids) {
    assertThat(database.rows("select id from t order by id")).containsExactly(ids);
  }

  /** Puts a file there that has long been whole. */
  void deliver(String path, String text) {
    put(path, text);
  }

  void put(String path, String text) {
    assertThat(store.publish(upload(path, text), path)).isTrue();
  }

  String text(String path) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    assertThat(store.read(store.find(path).orElseThrow(), bytes)).isTrue();
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** Hidden ones too, at any depth. */
  List<String> files(String within) {
    List<FileStore.Entry> entries = new ArrayList<>();
    store.list(within, entries::add);
    return entries.stream()
        .flatMap(entry -> entry.isFolder() ? files(entry.path()).stream() : Stream.of(entry.path()))
        .sorted()
        .toList();
  }

  private String upload(String path, String text) {
    try {
      String ticket = store.reserve(path);
      store.upload(ticket, path, Files.writeString(folder.resolve("content"), text));
      return ticket;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
