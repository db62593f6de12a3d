package io.sluice.connectors.load;

import org.junit.jupiter.api.Test;

/** So many rows that two connections judge them, one half each. */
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
}
