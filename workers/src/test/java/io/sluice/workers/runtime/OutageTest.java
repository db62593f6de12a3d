package io.sluice.workers.runtime;

import static io.sluice.workers.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.Slow;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.ledger.Status;
import io.sluice.core.run.RunOptions;
import io.sluice.core.run.RunResult;
import io.sluice.core.run.RunSummary;
import io.sluice.workers.gateway.Gateway;
import io.sluice.workers.testing.Gate;
import io.sluice.workers.testing.TestProject;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The database stays away. Each test waits out several tries to connect, so they run together. */
@Timeout(90)
@Slow
class OutageTest {
  private final TestProject project = TestProject.endToEnd(TestDatabase.postgresql());
  private final TestDatabase database = project.database();

  @BeforeEach
  void createTable() {
    database.execute("create table log (what text)");
  }

  @AfterEach
  void nothingIsLeft() {
    try (project) {
      eventually(() -> assertThat(project.rows("select run_id from sluice.open_runs")).isEmpty());
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aDatabaseThatStaysDownSuspendsTheRunAndALaterProcessResumesIt() throws SQLException {
    project.mapping(
        "outage",
        "steps: [{name: a, sql: \"insert into log values ('a'); select %s\"}, {name: b, sql: insert into log values ('b')}]"
            .formatted(Gate.PASS));
    try (Gate gate = new Gate(database)) {
      RunSummary run = project.sluice().start("outage", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      duringAnOutage(
          gate,
          () -> {
            RunResult suspended = project.await(run);

            assertThat(suspended.status()).isEqualTo(Status.SUSPENDED);
            assertThat(suspended.run().message()).contains("Cannot connect to 'dw'", "resume");
            assertThat(project.sluice().isHealthy()).isFalse();
            project.endProcess();
          });
    }

    project.ageHeartbeats();
    assertThat(project.resume("outage").status()).isEqualTo(Status.SUCCESS);
    assertThat(project.rows("select what from log order by 1")).containsExactly("a", "b");
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void anOutageJustAfterARunsEndLeavesNoInstanceBehind() throws SQLException {
    project.mapping("late", "steps: [{name: a, sql: insert into log values ('a')}]");
    project.project().prepared("dw");
    database.execute(
        """
        create function hold() returns trigger language plpgsql as $$ begin perform %s; return old; end $$;
        create trigger hold before delete on sluice.open_runs for each row execute function hold()"""
            .formatted(Gate.PASS));
    RunSummary run;
    long instanceKey;
    try (Gate gate = new Gate(database)) {
      run = project.sluice().start("late", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      instanceKey =
          Long.parseLong(project.rows("select instance_key from sluice.open_runs").get(0));
      duringAnOutage(
          gate, () -> assertThat(project.await(run).status()).isEqualTo(Status.SUSPENDED));
    }
    database.execute("drop function hold cascade");

    eventually(() -> assertThat(new Gateway(project.client()).isGone(instanceKey)).isTrue());
    assertThat(project.sluice().audit().get(run.id()).status()).isEqualTo(Status.SUCCESS);
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void retriesThatRunOutJustAfterARunsEndLeaveNoInstanceBehind() {
    project.mapping("full", "steps: [{name: a, sql: insert into log values ('a')}]");
    project.project().prepared("dw");
    database.execute(
        """
        create sequence tries;
        create table instances (instance_key bigint);
        create function refuse() returns trigger language plpgsql as $$ begin
          if nextval('tries') <= 3 then raise disk_full; end if;
          insert into instances values (old.instance_key);
          return old;
        end $$;
        create trigger refuse before delete on sluice.open_runs for each row execute function refuse()""");

    project.sluice().start("full", RunOptions.DEFAULT);

    eventually(() -> assertThat(project.rows("select * from instances")).isNotEmpty());
    long instanceKey = Long.parseLong(project.rows("select * from instances").get(0));
    eventually(() -> assertThat(new Gateway(project.client()).isGone(instanceKey)).isTrue());
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aTwinsIncidentBesideAFailureJustAfterTheEndLeavesNoInstanceBehind() throws SQLException {
    project.mapping("twin", "steps: [{name: a, sql: insert into log values ('a')}]");
    project.project().prepared("dw");
    database.execute(
        """
        create sequence tries;
        create function refuse() returns trigger language plpgsql as $$ begin
          if nextval('tries') = 1 then perform %s; raise disk_full; end if;
          return old;
        end $$;
        create trigger refuse before delete on sluice.open_runs for each row execute function refuse()"""
            .formatted(Gate.PASS));
    long instanceKey;
    try (Gate gate = new Gate(database)) {
      project.sluice().start("twin", RunOptions.DEFAULT);
      gate.awaitWaiting(1);
      instanceKey =
          Long.parseLong(project.rows("select instance_key from sluice.open_runs").get(0));
      String end = project.rows("select job_key from sluice.job_log where phase = 'end'").get(0);
      project.client().newFailCommand(Long.parseLong(end)).retries(0).send().join();
    }

    eventually(() -> assertThat(new Gateway(project.client()).isGone(instanceKey)).isTrue());
  }

  /** The statement at the gate is ended first, so that it cannot pass when the gate's is. */
  private void duringAnOutage(Gate gate, Runnable checks) {
    String name = project.rows("select current_database()").get(0);
    String waiting = gate.waiting().get(0);
    try (TestDatabase other = TestDatabase.postgresql()) {
      other.execute("alter database %s allow_connections false".formatted(name));
      try {
        other.execute(
            "select pg_terminate_backend(pid) from pg_stat_activity where datname = '%s' order by pid = %s desc"
                .formatted(name, waiting));
        checks.run();
      } finally {
        other.execute("alter database %s allow_connections true".formatted(name));
      }
    }
  }
}
