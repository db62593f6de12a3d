package io.sluice.connectors.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.Cancellation;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Failure;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures, locks and the state of a session. */
public abstract class SessionContract extends Contract {
  private static final Executor OWN_THREAD = work -> new Thread(work).start();

  protected SessionContract(Supplier<TestDatabase> source) {
    super(source);
  }

  /** A query that runs for minutes. */
  protected abstract String slowQuery();

  /** Whether a lock's holder is in another process, from which the lock can be taken. */
  protected boolean holdersCanBeDisconnected() {
    return true;
  }

  @BeforeAll
  void createTables() {
    given(
        """
        create table owner (id integer primary key);
        create table pet (owner integer references owner (id), legs smallint not null check (legs >= 0));
        insert into owner values (1)""");
  }

  @Test
  void streamsTextsExactly() {
    List<String> texts = List.of("", "\\N", "a\tb\nc\rd\\e\b\f\u000b", "\\.", "ü€😀 ");
    String row = texts.stream().map(subject.syntax()::text).collect(Collectors.joining(", "));
    List<List<String>> rows = new ArrayList<>();
    subject
        .database()
        .read(
            session -> {
              session.stream(
                  "select id, null, %s from owner where id = 1".formatted(row),
                  all -> all.forEach(rows::add));
              return session.number("select 1");
            });
    assertThat(rows)
        .singleElement()
        .satisfies(
            only -> {
              assertThat(only.subList(0, 2)).containsExactly("1", null);
              assertThat(only.subList(2, only.size())).isEqualTo(texts);
            });
  }

  @Test
  void aStreamThatFailsLateNeverLooksComplete() {
    String digits =
        "(select 0 as d"
            + IntStream.range(1, 64)
                .mapToObj(" union all select %d"::formatted)
                .collect(Collectors.joining())
            + ")";
    given(
        "create table many as select a.d * 4096 + b.d * 64 + c.d as n from %1$s a, %1$s b, %1$s c order by 1"
            .formatted(digits));
    String overflowing = "select abs(-9223372036854775807 + 262000 - n) from many";
    assertThatThrownBy(
            () ->
                subject
                    .database()
                    .write(session -> session.stream(overflowing, all -> all.forEach(row -> {}))))
        .isInstanceOf(DatabaseException.class);

    subject
        .database()
        .read(
            session -> {
              session.stream("select n from many", all -> assertThat(all.findFirst()).isPresent());
              return true;
            });
    assertThat(subject.value("count(*) from many")).isEqualTo("262144");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          insert into owner values (1)                                  | KEY_VIOLATION
          insert into pet values (2, 4)                                 | KEY_VIOLATION
          insert into pet values (1, -1)                                | ROW
          insert into pet values (1, null)                              | ROW
          insert into pet values (1, 70000)                             | ROW
          insert into pet select id, 4 / (id - 1) from owner            | ROW
          insert into pet select 1, cast(concat('x', id) as decimal(9)) from owner | ROW
          insert into nowhere values (1)                                | STATEMENT
          select nothing_here from owner                                | STATEMENT
          select id from owner a, owner b                               | STATEMENT
          selec 1                                                       | STATEMENT
          """)
  void classifiesFailures(String statement, Failure expected) {
    if (subject.outside().isSqlite() && statement.matches(".*(70000|cast).*")) {
      // SQLite enforces no types, so only Sluice's conversions stand in the way of such values.
      assertThat(
              subject
                  .database()
                  .<Long>trial(new Cancellation(), session -> session.execute(statement)))
          .isOne();
      return;
    }
    DatabaseException refusal = subject.refusal(statement);
    assertThat(refusal.failure()).isEqualTo(expected);
    assertThat(refusal.getMessage()).doesNotContain("\n", "LINE 1", "conn=", "pending query");
  }

  @Test
  void aCommitNeverRollsBackInSilence() {
    given("create table silent (id integer primary key)");
    boolean committed = true;
    try {
      subject
          .database()
          .write(
              session -> {
                session.execute("insert into silent values (1)");
                assertThatThrownBy(() -> session.execute("insert into silent values (1)"))
                    .isInstanceOf(DatabaseException.class);
              });
    } catch (DatabaseException refused) {
      committed = false;
    }
    assertThat(rows("select id from silent")).hasSize(committed ? 1 : 0);
  }

  @Test
  void lockHoldersTakeTurnsAndSeeEachOthersWork() {
    given("create table counter (n integer); insert into counter values (0)");
    Runnable increment =
        () ->
            subject
                .database()
                .write(
                    session -> {
                      locks().lock(session, "counter é");
                      long seen = session.number("select n from counter");
                      // On some databases this commits, which the lock must outlast.
                      session
                          .dialect()
                          .workspace()
                          .drop(session, session.database().workTable("absent"));
                      session.execute("update counter set n = ?", seen + 1);
                    });

    Stream.generate(() -> CompletableFuture.runAsync(increment, OWN_THREAD))
        .limit(12)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(rows("select n from counter")).containsExactly("12");
  }

  @Test
  void aLockOutsideATransactionLastsUntilTheWorkEnds() {
    AtomicBoolean released = new AtomicBoolean();
    CompletableFuture<Boolean> waiter =
        subject
            .database()
            .withoutTransaction(
                new Cancellation(),
                session -> {
                  locks().lock(session, "turn");
                  CompletableFuture<Boolean> next =
                      inTurn(
                          other -> {
                            locks().lock(other, "turn");
                            return released.get();
                          });
                  pause(next);
                  released.set(true);
                  return next;
                });
    assertThat(waiter.join()).isTrue();
  }

  @Test
  void seizingALockUndoesItsHolderOrWaitsForIt() {
    given("create table seized (n integer)");
    CompletableFuture<Boolean> holding = new CompletableFuture<>();
    CompletableFuture<Boolean> seized = new CompletableFuture<>();
    CompletableFuture<Boolean> holder =
        inTurn(
            session -> {
              locks().lock(session, "job");
              session.execute("insert into seized values (1)");
              holding.complete(true);
              return holdersCanBeDisconnected() ? seized.join() : pause(seized);
            });
    holding.join();

    subject.database().write(session -> locks().seize(session, "job", Duration.ofMillis(50)));
    seized.complete(true);

    if (holdersCanBeDisconnected()) {
      assertThatThrownBy(holder::join)
          .cause()
          .isInstanceOfSatisfying(
              DatabaseException.class, e -> assertThat(e.failure()).isEqualTo(Failure.CONNECTION));
    }
    assertThat(rows("select n from seized")).hasSize(holdersCanBeDisconnected() ? 0 : 1);
  }

  @Test
  void readersDoNotWaitForAWriter() {
    subject
        .database()
        .write(
            session -> {
              session.execute("insert into pet values (1, 4)");
              assertThat(
                      CompletableFuture.supplyAsync(
                              () -> subject.texts("select legs from pet"), OWN_THREAD)
                          .join())
                  .isEmpty();
              session.execute("delete from pet");
            });
  }

  @Test
  void cancellingEndsARunningStatement() {
    Cancellation cancellation = new Cancellation();
    CompletableFuture<Long> work =
        CompletableFuture.supplyAsync(
            () ->
                subject
                    .database()
                    .transaction(cancellation, session -> session.number(slowQuery())),
            OWN_THREAD);
    while (!pause(work)) {
      cancellation.cancel();
    }
    assertThatThrownBy(work::join).hasCauseInstanceOf(Cancellation.CancelledException.class);
  }

  @Test
  void aResetForgetsWhatAUsersSqlDid() {
    try (Subject alone = new Subject(another())) {
      Workspace workspace = alone.dialect().workspace();
      alone
          .database()
          .write(
              session -> {
                session.atEnd(() -> workspace.reset(session));
                session.execute("create temporary table leftover (n integer)");
              });
      assertThat(alone.refusal("select * from leftover").failure()).isEqualTo(Failure.STATEMENT);
    }
  }

  private Locks locks() {
    return subject.dialect().locks();
  }

  private CompletableFuture<Boolean> inTurn(Function<Session, Boolean> work) {
    return CompletableFuture.supplyAsync(() -> subject.database().transaction(work), OWN_THREAD);
  }

  /** Gives other work a moment, and tells whether it has ended. */
  private static boolean pause(CompletableFuture<?> work) {
    return work.handle((result, failure) -> true)
        .completeOnTimeout(false, 150, TimeUnit.MILLISECONDS)
        .join();
  }
}
