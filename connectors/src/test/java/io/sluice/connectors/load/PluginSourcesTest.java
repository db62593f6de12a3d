package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.JobDeclinedException;
import io.sluice.core.ledger.Status;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sources and formats that only a jar in {@code plugins/} names. */
class PluginSourcesTest extends LoadCase {
  private static final String JOURNAL = "source: {connection: old, journal: j%s}, target: t";
  private static final String EVERY_TWO = ", recovery: {strategy: resume, commit_every: 2}";

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @BeforeEach
  void install() throws IOException {
    Path jar = Files.createDirectories(folder.resolve("plugins")).resolve("journal.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : List.of(JournalSource.class, WordsFormat.class)) {
        out.putNextEntry(new JarEntry("META-INF/services/" + type.getInterfaces()[0].getName()));
        out.write(type.getName().getBytes(StandardCharsets.UTF_8));
      }
    }
    sluice.close();
    sluice = new LoadFixture(database, folder, "old: {url: 'archive:', token: hush}");
    sql("create table t (n int check (n < 10), day date)");
  }

  @Test
  void aPositionMovesOnlyWithTheLoad() {
    sluice.step(JOURNAL.formatted(", date_format: dd/MM/yyyy") + ", errors: {max: 2}");
    journal("n=1;day=02/03/2024", "n=x", "garbage", "{\"N\": 2}");
    assertStep(sluice.dryRun(), "warning read=4 inserted=2 rejected=2");
    assertThat(folder.resolve("j.read")).doesNotExist();
    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
    assertRows("select * from t order by n", "1|2024-03-02", "2|~");
    assertErrors("x,~ type", "~,~ malformed");
    assertThat(sluice.errors().get(0).file()).isEqualTo("entry 2");
    assertThat(folder.resolve("j.read")).hasContent("4");
    assertStep(sluice.run(), "skipped");
    sluice.fix("n=x", "n=3");
    assertStep(sluice.replay(), "warning recycled=2 inserted=1 rejected=1");

    journal("n=4", "n=77", "n=88", "n=99");
    assertThat(sluice.run().status()).isEqualTo(Status.ERROR);
    assertThat(folder.resolve("j.read")).hasContent("4");
    sluice.step(JOURNAL.formatted(""));
    assertStep(sluice.run(), "warning read=4 inserted=1 rejected=3");

    sluice.step(JOURNAL.formatted(", shuffled: false"));
    assertThat(sluice.run().message()).contains("journal j has changed", "--full");
    sluice.step(JOURNAL.formatted(""));
    journal("n=5", "down");
    assertThatThrownBy(sluice::run).hasMessageContaining("refused ***");
    assertRows("select n from t order by n", "1", "2", "3", "4");
  }

  @Test
  void aSourceIsToldOfItsLoadAfterAnOutageOfTheTarget() {
    sluice.step(JOURNAL.formatted(""));
    journal("n=1");
    Database target = sluice.project().database("dw");
    sluice.before(
        Phase.DROP,
        () ->
            target.observe(
                sql -> {
                  if (sql.contains(target.work("positions"))) {
                    target.observe(later -> {});
                    target.write(
                        session ->
                            session.execute("select pg_terminate_backend(pg_backend_pid())"));
                  }
                }));

    assertThatThrownBy(sluice::run).hasMessageContaining("Lost the connection");
    assertStep(sluice.resume(), "success read=1 inserted=1");
    assertThat(folder.resolve("j.read")).hasContent("1");
  }

  @Test
  void aSourceIsAFlowsNodeToo() {
    String flow =
        "flow:\n  lines: {connection: old, journal: j, types: {n: int}}\n  odd: {from: lines, filter: n % 2 = 1}\nsteps:\n";
    String step = "  - {name: %s, source: {flow: odd}, target: t}\n";
    sluice.define(flow + step.formatted("s"));
    journal("n=1", "n=2", "n=x");
    assertThat(sluice.dryRun().status()).isEqualTo(Status.WARNING);
    assertThat(sluice.run().status()).isEqualTo(Status.WARNING);
    assertThat(folder.resolve("j.read")).hasContent("3");
    journal("n=3");
    assertStep(sluice.run(), "success read=1 inserted=1");
    sluice.fix("n=x", "n=5");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertRows("select n from t order by n", "1", "3", "5");

    sluice.define(flow + step.formatted("s") + step.formatted("again"));
    assertThatThrownBy(sluice::mapping).hasMessageContaining("only one step may depend on it");
  }

  @Test
  void chunksOfARunThatIsGivenUpNeverLoadTwice() {
    journal("n=1", "n=2", "n=3", "n=4", "n=5");
    sluice.step(JOURNAL.formatted("") + EVERY_TWO);
    giveUpAfterFirstChunk();
    giveUpAfterFirstChunk();
    assertThat(folder.resolve("j.read")).doesNotExist();
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select n from t order by n", "1", "2", "3", "4", "5");

    sluice.step(JOURNAL.formatted("") + EVERY_TWO + ", order_by: [n]");
    journal("n=8", "n=7", "n=6");
    giveUpAfterFirstChunk();
    assertThat(sluice.run().message()).contains("would load twice");
  }

  @Test
  void theirKeysAreCheckedWithTheirLines() {
    Map.of(
            JOURNAL.formatted(", shufled: true"),
            "m.yaml:3: Unknown key 'shufled'. Did you mean 'shuffled'?",
            JOURNAL.formatted(", shuffled: maybe"),
            "m.yaml:3: 'shuffled' must be true or false",
            JOURNAL.formatted(", sheet: a"),
            "'sheet' does not apply to a 'journal' source",
            JOURNAL.formatted("") + ", clear_target: true",
            "goes on from a position",
            JOURNAL.formatted("").replace("old", "dw"),
            "but an archive is needed",
            "source: {file: a.csv, words: [a]}, target: t",
            "m.yaml:3: 'words' must be a single value",
            "source: {file: a.csv, shuffled: true}, target: t",
            "does not apply to a 'file' source",
            "source: {table: a, words: n}, target: t",
            "does not apply to a 'table' source")
        .forEach(
            (step, message) -> {
              sluice.step(step);
              assertThatThrownBy(sluice::mapping).hasMessageContaining(message);
            });

    sluice.write("a.csv", "1 2");
    sluice.step("source: {file: a.csv, words: n}, target: t");
    assertStep(sluice.run(), "success read=2 inserted=2");
    sluice.write("a.txt", "WORDS 3 4 5");
    sluice.step("source: {file: a.txt}, target: t, columns: {n: word}");
    assertStep(sluice.run(), "success read=3 inserted=3");
  }

  private void giveUpAfterFirstChunk() {
    sluice.before(Phase.APPLY, sluice::requestStop);
    assertThatThrownBy(sluice::run).isInstanceOf(JobDeclinedException.class);
    sluice.abort();
  }

  private void journal(String... entries) {
    try {
      Files.write(
          folder.resolve("j"),
          List.of(entries),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
