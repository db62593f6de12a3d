package io.sluice.connectors.golden;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the statements that touch rows with those in {@code src/test/golden}. They decide the
 * speed, so a change to them should be one that somebody meant. {@code -Dgolden.rewrite} writes the
 * files anew.
 */
class GoldenSqlTest {
  private static final String FILE = "source: {file: a.csv}";
  private static final String TABLE = "source: {table: orders}";
  private static final String UPSERT = ", strategy: incremental_update";
  private static final Pattern TOUCHES_ROWS =
      Pattern.compile("[ie]\\$_|[\"`](orders|sales|customers)[\"`]");
  private static final Pattern HOUSEKEEPING =
      Pattern.compile("^drop |witness|^show |information_schema|pg_catalog|duckdb_\\w+\\(");

  private record Case(String name, String flow, String step) {}

  private static final List<Case> CASES =
      List.of(
          new Case("append-from-table", "", TABLE + ", strategy: append"),
          new Case("append-from-file", "", FILE + ", strategy: append"),
          new Case("control-append-from-table", "", TABLE + ", strategy: control_append"),
          new Case("control-append-from-file", "", FILE + ", strategy: control_append"),
          new Case("incremental-update-from-table", "", TABLE + UPSERT),
          new Case("incremental-update-from-file", "", FILE + UPSERT),
          new Case("delete-missing", "", TABLE + UPSERT + ", delete_missing: true"),
          new Case(
              "flow",
              "flow: {listed: {file: a.csv}, large: {from: listed, filter: amount > 1}}\n",
              "source: {flow: large}" + UPSERT));

  @TempDir Path folder;

  @Test
  void postgresql() throws IOException {
    compare("postgresql", TestDatabase.postgresql());
  }

  @Test
  @Slow
  void duckdb() throws IOException {
    compare("duckdb", TestDatabase.duckdb());
  }

  @Test
  @Slow
  void mariadb() throws IOException {
    compare("mariadb", TestDatabase.mariadb());
  }

  private void compare(String product, TestDatabase database) throws IOException {
    SoftAssertions softly = new SoftAssertions();
    try (database;
        LoadFixture sluice = new LoadFixture(database, folder)) {
      database.execute(
          """
          create table customers (id int primary key);
          create table orders (id int, customer int, amount decimal(9,2), note varchar(20));
          create table sales (id int primary key, customer int not null references customers (id),
            amount decimal(9,2) check (amount > 0), note varchar(20));
          insert into customers values (1);
          insert into orders values (1, 1, 10, 'a'), (2, 1, 20, 'b'), (3, 9, 30, 'c')""");
      sluice.csv("id,customer,amount,note", "1,1,10,a", "2,1,20,b", "3,9,30,c");
      for (Case load : CASES) {
        String sql = statements(database, sluice, load);
        Path file = goldenFolder().resolve(product).resolve(load.name() + ".sql");
        if (System.getProperty("golden.rewrite") != null) {
          Files.createDirectories(file.getParent());
          Files.writeString(file, sql);
        }
        softly
            .assertThat(file)
            .as("%s. If the change is meant, run this test with -Dgolden.rewrite", file)
            .hasContent(sql);
      }
    }
    softly.assertAll();
  }

  private static String statements(TestDatabase database, LoadFixture sluice, Case load) {
    boolean appends = !load.step().contains(UPSERT);
    boolean unchecked = load.step().endsWith(": append");
    database.execute("delete from sales; insert into sales values (7, 1, 1, 'old')");
    if (!appends) {
      database.execute("insert into sales values (1, 1, 1, 'old')");
    }
    database.execute("delete from customers where id = 9");
    if (unchecked) {
      database.execute("insert into customers values (9)");
    }
    sluice.define(
        "%ssteps: [{name: %s, was: [], target: sales, %s}]"
            .formatted(load.flow(), load.name().replace('-', '_'), load.step()));
    StringBuilder text = new StringBuilder("-- " + load.flow() + load.step() + "\n");
    Abridgement abridgement = new Abridgement();
    List<Phase> headed = new ArrayList<>();
    int earlierJobs = sluice.phases().size();
    sluice
        .project()
        .database("dw")
        .observe(
            sql -> {
              List<Phase> phases = sluice.phases();
              boolean inJob =
                  !phases.isEmpty() && (!headed.isEmpty() || phases.size() != earlierJobs);
              if (inJob && TOUCHES_ROWS.matcher(sql).find() && !HOUSEKEEPING.matcher(sql).find()) {
                if (headed.size() < phases.size()) {
                  headed.clear();
                  headed.addAll(phases);
                  text.append("\n-- Phase ").append(phases.get(phases.size() - 1)).append('\n');
                }
                text.append('\n').append(SqlLayout.of(stable(abridgement.of(sql))));
              }
            });
    StepResult result = sluice.run();
    assertThat(result.status()).as(result.message()).isIn(Status.SUCCESS, Status.WARNING);
    return Abridgement.finish(text.toString()).replace("\nsource:", "\n-- source:");
  }

  /** Without what differs from run to run, and without quotes around plain names. */
  private static String stable(String sql) {
    return sql.replaceAll("i\\$_(?:[0-9a-z]{8,12}_)(?:[0-9a-z]{8}_(?=\\w))?", "i\\$_")
        .replaceAll("e\\$_m_\\w+?_[0-9a-f]{10}", "e\\$_errors")
        .replaceAll("run-\\d+", "RUN")
        .replaceAll("test_\\d+_sluice", "test_N_sluice")
        .replaceAll("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d[\\d:.]*", "TIME")
        .replaceAll("[\"`]([a-z_][\\w$]*)[\"`]", "$1")
        .replaceAll("\\w+\\.(orders|sales|customers|[ie]\\$_)", "$1");
  }

  private static Path goldenFolder() {
    Path module = Files.isDirectory(Path.of("connectors")) ? Path.of("connectors") : Path.of("");
    return module.resolve("src/test/golden");
  }
}
