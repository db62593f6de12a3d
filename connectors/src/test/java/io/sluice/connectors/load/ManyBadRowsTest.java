package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Relay;
import io.sluice.core.errorstack.ErrorStack;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** So many bad rows that PostgreSQL works them out on a second connection. */
@Timeout(60)
@Slow
class ManyBadRowsTest extends LoadCase {
  private static final String STEP = "source: {table: src}, target: t, order_by: [id]";
  private static final long BAD = Relay.WORTH_IT;

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @BeforeEach
  void fill() {
    sql(
        "create table t (id int primary key, n int check (n < 10), note text)",
        "create table src as select id, 77 as n, E'\u00e9\\t\"\\\\' || id as note from generate_series(1, %d) id"
            .formatted(BAD),
        "insert into src values (0, 1, null)");
  }

  @Test
  void theyAreStoredAsFewerWouldBe() {
    sluice.step(STEP);
    assertStep(sluice.run(), "warning read=%d inserted=1 rejected=%d".formatted(BAD + 1, BAD));
    String query =
        "select id, arrival, batch, state, row_values, fingerprint, reasons, checks, row_key, source_key, revision, stored_at = changed_at from %s where id <= 2 order by id";
    var many = database.rows(query.formatted(stack()));

    sql("drop schema sluice cascade", "delete from t", "delete from src where id > 2");
    sluice.close();
    sluice = new LoadFixture(database, folder);
    sluice.run();

    assertThat(many).hasSize(2).isEqualTo(database.rows(query.formatted(stack())));
  }

  @Test
  void rowsThatComeAgainKeepTheirIds() {
    sluice.step(STEP + ", strategy: incremental_update");
    sluice.run();
    sql("insert into src values (-1, 88, null)");

    assertStep(sluice.run(), "warning read=%d unchanged=1 rejected=%d".formatted(BAD + 2, BAD + 1));
    assertRows(
        "select count(*), count(*) filter (where id <= %d) from %s where state = 'rejected'"
            .formatted(BAD, stack()),
        (BAD + 1) + "|" + BAD);
  }

  @Test
  void aWriteThatIsRefusedLeavesNoReaderBehind() {
    sql(
        "insert into src values (-1, 2, null)",
        "create function refuse() returns trigger language plpgsql as 'begin if new.n = 2 then raise ''no''; end if; return new; end'",
        "create trigger refuses before insert on t for each row execute function refuse()");
    sluice.step(STEP);

    assertStep(sluice.run(), "warning read=%d inserted=1 rejected=%d".formatted(BAD + 2, BAD + 1));
    assertRows("select count(*) from pg_tables where tablename like 'i$%'", "0");
  }

  @Test
  void idsThatWereTakenMeanwhileAreNotUsed() {
    sql(
        "create function take() returns trigger language plpgsql as 'begin update sluice.error_ids set last_id = last_id + 5; return new; end'",
        "create trigger takes before insert on t for each row execute function take()");
    sluice.step(STEP);
    sluice.run();

    assertRows("select min(id), count(*) from " + stack(), "6|" + BAD);
  }

  @Test
  void aFrozenJobsHelperIsDisconnectedWithIt() {
    Database target = sluice.project().prepared("dw");
    Locks locks = target.dialect().locks();

    assertThatThrownBy(
            () ->
                target.write(
                    frozen -> {
                      locks.lock(frozen, "job");
                      target.read(
                          helper -> {
                            locks.tie(helper, frozen);
                            helper.number("select count(*) from src");
                            target.write(
                                successor -> {
                                  locks.seize(successor, "job", Duration.ofMillis(20));
                                  successor.execute("drop table src");
                                });
                            return helper.number("select 1");
                          });
                    }))
        .isInstanceOf(DatabaseException.class);
    assertRows("select count(*) from pg_tables where tablename = 'src'", "0");
  }

  private String stack() {
    return sluice
        .project()
        .database("dw")
        .read(session -> ErrorStack.find(session, "m", "s").orElseThrow().sql(session));
  }
}
