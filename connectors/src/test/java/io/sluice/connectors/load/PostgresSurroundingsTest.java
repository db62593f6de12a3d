package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.PgBouncer;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.Resources;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.load.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL with what stands around it in production: change capture and a pooler. */
class PostgresSurroundingsTest extends LoadCase {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @Test
  void worksUnderAPublicationOfAllTables() {
    sql(
        "create table t (id int primary key, n int check (n < 10))",
        "create publication everything for all tables");
    sluice.csv("id,n", "1,1", "2,77");
    sluice.step(UPSERT + ", recovery: {strategy: resume, commit_every: 1}");
    sluice.before(
        Phase.DROP,
        () ->
            assertRows(
                """
                select relname from pg_class c where relnamespace = 'sluice'::regnamespace and relkind = 'r'
                and relpersistence = 'p' and relreplident <> 'f'
                and not exists (select from pg_index where indrelid = c.oid and indisprimary)"""));

    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    sluice.fix("id=2", "n=2");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
  }

  @Test
  void migratesUnderAPublicationOfAllTables() {
    sql("create schema sluice", "create publication everything for all tables");
    sql(Resources.text(WorkSchema.class, "version-1.sql").replaceAll("\\{(\\w+)}", "sluice.$1"));
    sql("insert into sluice.schema_version values (1)", "create table t (id int)");
    sluice.csv("id", "1");
    sluice.step(FILE_TO_T);

    assertStep(sluice.run(), "success read=1 inserted=1");
    sql("delete from sluice.watermark_rows", "delete from sluice.loaded_files");
  }

  @Test
  void aFrozenJobsHelperIsDisconnectedThroughAPooler(@TempDir Path other) throws IOException {
    try (PgBouncer pooler = new PgBouncer(database);
        LoadFixture pooled = new LoadFixture(pooler.database(), other)) {
      Database target = pooled.project().prepared("dw");
      Locks locks = target.dialect().locks();

      assertThatThrownBy(
              () ->
                  target.write(
                      frozen -> {
                        locks.lock(frozen, "job");
                        target.read(helper -> loseTo(target, frozen, helper));
                      }))
          .isInstanceOf(DatabaseException.class);
    }
  }

  private long loseTo(Database target, Session frozen, Session helper) {
    Locks locks = target.dialect().locks();
    locks.tie(helper, frozen);
    helper.execute("select pg_advisory_xact_lock(7)");
    target.write(successor -> locks.seize(successor, "job", Duration.ofMillis(20)));
    // This fails with another exception than the test expects, if the helper lives on.
    sql("set lock_timeout = '5s'; select pg_advisory_lock(7)");
    return helper.number("select 1");
  }
}
