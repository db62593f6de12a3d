package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.database.TableName;
import io.sluice.core.errorstack.edits.ErrorRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** So many rows that two connections stage and judge them. */
abstract class HalvesContract extends LoadCase {
  @Test
  void bothHalvesAreJudgedAsOne() {
    sql(
        "create table d (n int)",
        "insert into d values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
        """
        create table src as select 1 + a.n + 10 * b.n + 100 * c.n + 1000 * e.n + 10000 * f.n as id, 1 as n
        from d a, d b, d c, d e, d f where f.n < 3 order by 1""",
        "update src set n = 0 where id in (1, 15000, 15001, 30000)",
        "update src set n = 2 where id = 29000",
        "update src set id = 2 where id = 29999",
        "create table t (id int primary key, n int check (n > 0))",
        "insert into t select id, 1 from src where id between 10 and 29990");
    sluice.step(
        "source: {table: src}, target: t, strategy: incremental_update, checks: [{name: even, condition: 1 / (id - 20000) < 2}]");

    assertStep(sluice.run(), "warning read=30000 inserted=15 updated=1 unchanged=29977 rejected=7");
    assertErrors(
        "1,0 check",
        "2,1 unique",
        "15000,0 check",
        "15001,0 check",
        "20000,1 database",
        "2,1 unique",
        "30000,0 check");
  }

  /** The last line settles the dates' order, so the file is staged a second time. */
  @Test
  void aLargeFileMeetsItsFewParentsAndTwinsByTheirCollation() {
    sql(
        "create table shop (code varchar(9) collate utf8mb4_general_ci primary key)",
        "insert into shop values ('north'), ('south')",
        """
        create table t (id varchar(9) collate utf8mb4_general_ci primary key, shop varchar(9) collate utf8mb4_general_ci,
          day date, foreign key (shop) references shop (code))""");
    List<String> lines = new ArrayList<>(List.of("id,shop,day"));
    IntStream.rangeClosed(1, 30_000)
        .forEach(row -> lines.add("k%d,NORTH,2024-01-02".formatted(row)));
    lines.set(7, "k7,west,2024-01-02");
    lines.set(20_000, "K9,south,2024-01-02");
    lines.set(29_000, "k29000,,2024-01-02");
    lines.set(30_000, "k30000,south,31/01/2024");
    sluice.csv(lines.toArray(String[]::new));
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "warning read=30000 inserted=29997 rejected=3");
    assertErrors(
        "k7,west,2024-01-02 foreign_key",
        "k9,NORTH,2024-01-02 unique",
        "K9,south,2024-01-02 unique");
    assertThat(sluice.errors()).extracting(ErrorRow::line).containsExactly(8L, 10L, 20_001L);
    assertRows("select id from t where day = '2024-01-31'", "k30000");
    List<TableName> scratch =
        sluice
            .project()
            .database("dw")
            .read(session -> session.dialect().workspace().tablesStartingWith(session, "i$_"));
    assertThat(scratch).isEmpty();
  }
}
