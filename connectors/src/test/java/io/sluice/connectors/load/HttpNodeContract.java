package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.json;
import static io.sluice.connectors.testing.WebServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.WebServer.Reply;
import io.sluice.connectors.testing.WebServer.Request;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The node that asks a web service for each row. */
abstract class HttpNodeContract extends WebCase {
  private static final String RATES = "get: '/rates/{code}', fields: {rate: rate}";

  @BeforeEach
  void table() {
    sql("create table t (code varchar(20), rate int)");
  }

  @Test
  void aRefusedRowIsKeptAndAskedForAgain() {
    sluice.csv("code,n", "EUR,", "a/b&c,", "XXX,", "..,", ",1", "BAD,", "ODD,", "NONE,");
    api.on("/rates/EUR", json("{'rate': 1}"));
    api.on("/rates/a%2Fb%26c", status(503, "").with("Retry-After", "0"), json("{'rate': 2}"));
    api.on("/rates/XXX", status(404, "no such code"), json("{'rate': 3}"));
    api.on("/rates/BAD", status(500, "").with("Retry-After", "0"));
    api.on("/rates/ODD", json("{'rate': "));
    api.on("/rates/NONE", json("[]"));
    node(RATES);

    assertStep(sluice.run(), "warning read=8 inserted=4 rejected=4");
    assertErrors("XXX,~ http", "..,~ http", "BAD,~ http", "ODD,~ http");
    assertThat(sluice.errors().get(0).source()).isEqualTo("a.csv:4");
    assertThat(sluice.errors().get(0).why()).contains("answered 404 (no such code)");
    assertThat(asked()).hasSize(1 + 2 + 1 + 5 + 1 + 1);

    sluice.fix("code=BAD", "code=EUR");
    assertStep(sluice.replay(), "warning recycled=4 inserted=2 rejected=2");
    assertRows(
        "select * from t where rate > 0 order by rate", "EUR|1", "EUR|1", "a/b&c|2", "XXX|3");
  }

  @Test
  void rowsKeepTheirOrderAndOnlySoManyAreAskedForAtOnce() {
    sluice.csv(
        Stream.concat(Stream.of("code"), IntStream.rangeClosed(1, 12).mapToObj(String::valueOf))
            .toArray(String[]::new));
    CyclicBarrier three = new CyclicBarrier(3);
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    api.otherwise(
        exchange -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          Thread.sleep(10L * three.await(20, TimeUnit.SECONDS));
          open.decrementAndGet();
          json("{'rate': 0}").send(exchange);
        });
    sluice.define(
        """
        flow:
          codes: {file: a.csv}
          asked: {from: codes, http: {connection: api, %s, concurrency: 3}}
          n: {from: asked, sequence: {column: place}}
        steps: {name: s, source: {flow: n}, target: t, columns: {rate: place}, recovery: {strategy: resume}}
        """
            .formatted(RATES));

    assertStep(sluice.run(), "success read=12 inserted=12");
    assertRows("select count(*) from t where code = concat(rate, '')", "12");
    assertThat(most).hasValue(3);
  }

  @Test
  void aPostKeepsItsKeyOverRetriesAndRepeatedJobsAndNoDryRunSendsIt() {
    connect(api.url(), "retries: 1");
    sluice.csv("code,n", "\"a\"\"\",7", "\"a\"\"\",7");
    Reply done = json("{'rate': 1}");
    Reply dies = exchange -> {};
    api.on("/p", status(429, "").with("Retry-After", "0"), dies, done);
    String post = "post: /p, body: {c: code, n: n}, fields: {rate: rate}, concurrency: 1";
    node(post);
    assertStep(sluice.dryRun(), "success read=2 inserted=2");
    assertThat(asked()).isEmpty();

    assertThatThrownBy(sluice::run).hasMessageContaining("no whole answer");
    assertStep(sluice.resume(), "success read=2 inserted=2");

    List<Request> sent = api.takeRequests();
    assertThat(sent.stream().map(request -> request.method() + request.body()))
        .containsOnly("POST{\"c\":\"a\\\"\",\"n\":7}");
    List<String> keys = keysOf(sent);
    assertThat(keys).hasSize(2);
    sluice.run();
    assertThat(keysOf(api.takeRequests())).hasSize(2).doesNotContainAnyElementsOf(keys);

    node("post: /p, body: [code], key: [code]");
    assertStep(sluice.run(), "success read=2 inserted=2");
    sluice.run();
    assertThat(keysOf(api.takeRequests())).hasSize(1);
  }

  @Test
  void whatIsNoRowsFaultEndsTheStep() throws IOException {
    sluice.csv("code,n", "EUR,");
    node(RATES);
    api.on("/rates/EUR", status(401, ""));
    assertError(sluice.run(), "answered 401", "login");
    api.on("/rates/EUR", status(503, "").with("Retry-After", "0"));
    assertError(sluice.run(), "answered 503");
    api.on("/rates/EUR", WebConnectionTest.packed(" ".repeat(10_000_001)));
    assertError(sluice.run(), "limit of 10 MB");
    assertErrors();

    sluice.csv("code,n", "EUR,1", "x".repeat(16_000) + ",2");
    api.on("/rates/EUR", json("{}"));
    sluice.run();
    assertThat(sluice.errors().toString()).contains("limit of 16000 characters");

    node(RATES + ", concurrency: 33");
    assertThatThrownBy(sluice::run).hasMessageContaining("32");
    node(RATES.replace("{code}", "{cod}"));
    assertThatThrownBy(sluice::run).hasMessageContainingAll("Node 'n'", "cod");
  }

  private static List<String> keysOf(List<Request> requests) {
    return requests.stream().map(request -> request.header("Idempotency-Key")).distinct().toList();
  }

  private void node(String keys) {
    sluice.define(
        """
        flow:
          codes: {file: a.csv, types: {n: integer}}
          n: {from: codes, http: {connection: api, %s}}
        steps: {name: s, source: {flow: n}, target: t}
        """
            .formatted(keys));
  }
}
