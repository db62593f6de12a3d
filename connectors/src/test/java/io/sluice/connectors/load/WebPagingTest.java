package io.sluice.connectors.load;

import static io.sluice.connectors.testing.WebServer.bytes;
import static io.sluice.connectors.testing.WebServer.json;
import static io.sluice.connectors.testing.WebServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.testing.Slow;
import io.sluice.core.errorstack.edits.ErrorRow;
import io.sluice.core.ledger.StepResult;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebPagingTest extends WebCase {
  @BeforeEach
  void table() {
    sql("create table t (id int, at timestamp)");
  }

  @Test
  void everyKindOfPagingReadsToTheEnd() {
    api.on("/a/link", json("{'v': [{'id': 1}], 'links': [{'to': '?p=2 é'}]}"));
    api.on("/a/link?p=2%20%C3%A9", json("{'v': [], 'links': [{'to': 'last'}]}"));
    api.on("/a/last", json("{'v': [{'id': 2}, {'id': 'x'}, 7], 'links': [{'to': ''}]}"));
    assertStep(
        get("get: /a/link, rows: /v, next: {link: '/links[1]/to'}"),
        "warning read=4 inserted=2 rejected=2");
    assertThat(sluice.errors().stream().map(ErrorRow::source))
        .containsExactly("/a/link#page3.json:2", "/a/link#page3.json:3");

    api.on(
        "/header",
        json("[{'id': 3}]")
            .with("Link", "</no>; rel=prev, </header?p=a,b>; title=\"<a>\"; rel=\"last next\""));
    api.on("/header?p=a,b", status(200, "id,at\n4,\n").with("Content-Type", "text/csv"));
    assertStep(get("get: /header"), "success read=2 inserted=2");

    api.on("/cursor?n=1", json("{'v': [{'id': 5}], 'meta': {'c': 'a+b&'}}"));
    api.on("/cursor?n=1&c=a%2Bb%26", json("{'meta': {'c': 'z'}}"));
    api.on("/cursor?n=1&c=z", json("{'v': null, 'meta': {'c': null}}"));
    assertStep(
        get("get: '/cursor?n=1', rows: /v, next: {cursor: /meta/c, param: c}"),
        "success read=1 inserted=1");

    api.on("/after", json("{'v': [{'id': 6}], 'has_more': true}"));
    api.on("/after?from=6", json("{'v': [{'id': 7}], 'has_more': false}"));
    assertStep(
        get("get: /after, rows: /v, next: {after: id, param: from, more: /has_more}"),
        "success read=2 inserted=2");

    api.on("/offset?o=0", json("[{'id': 8}, {'id': 9}]"));
    api.on("/offset?o=1", json("[{'id': 9}, {'id': 10}]"));
    api.on("/offset?o=2", json("[{'id': 10}]"));
    assertStep(get("get: /offset, next: {offset: o}"), "success read=3 inserted=3");

    api.on("/page?p=0", status(200, "<r><i><id>11</id></i></r>").with("X-Total", "2"));
    api.on("/page?p=1", status(200, "<r><i><id>12</id></i></r>"));
    assertStep(
        get("get: /page, rows: /r/i, next: {page: p, first: 0, total: header X-Total}"),
        "success read=2 inserted=2");

    api.on(
        "/latin",
        bytes(
            200,
            "[{\"id\": 13, \"at\": \"2024-01-01\", \"é\": 0}]"
                .getBytes(StandardCharsets.ISO_8859_1)));
    assertStep(get("get: /latin, encoding: ISO-8859-1"), "success read=1 inserted=1");
    assertRows("select count(*), count(distinct id), sum(id) from t", "13|13|91");
  }

  @Test
  void bothVersionsOfODataNeedNoNext() {
    api.on("/v4/T", json("{'value': [{'Id': 1}], '@odata.nextLink': 'T?$skiptoken=1'}"));
    api.on("/v4/T?$skiptoken=1", json("{'value': [{'Id': 2, 'At': '2024-02-29T08:30:00'}]}"));
    assertStep(get("get: /v4/T, rows: /value"), "success read=2 inserted=2");

    api.on("/v2/T", json("{'d': {'results': [], '__next': '" + api.url() + "/v2/T?p=2'}}"));
    api.on(
        "/v2/T?p=2",
        json(
            "{'d': {'results': [{'__metadata': {}, 'Id': 3, 'At': '\\/Date(1709195400000)\\/'}]}}"));
    sluice.define(
        "flow: {n: {connection: api, get: /v2/T, rows: /d/results}}\nsteps: {name: s, source: {flow: n}, target: t}");
    assertStep(sluice.run(), "success read=1 inserted=1");
    assertRows("select id from t where at = '2024-02-29 08:30:00' order by id", "2", "3");
  }

  @Test
  void aListThatCannotBeReadWholeLoadsAndDeletesNothing() {
    sql("alter table t add primary key (id); insert into t values (1), (2), (3)");
    api.on("/l", json("{'v': [{'id': 1}, {'id': 2}], 'next': '/l?p=2', 'n': 3, 'more': true}"));
    assertError(whole("next: {link: /next}"), "page 2 of /l answered 404");
    assertError(whole("next: {link: /nxt}"), "only the first page", "/next");
    assertError(whole(""), "only the first page", "/next");
    assertError(whole("next: {link: /nxt, more: /more}"), "more rows follow");

    api.on("/l?p=2", json("{'v': [], 'next': '/l'}"));
    assertError(whole("next: {link: /next}"), "page 3 of /l has the address of an earlier page");
    api.on("/l?p=2", json("{'v': [{'id': 1}, {'id': 2}], 'next': '/l?p=3', 'time': 2}"));
    assertError(whole("next: {link: /next}"), "same rows");
    api.on("/l?p=2", json("{'v': [], 'next': null}"));
    assertError(whole("next: {link: /next, total: /n}"), "gave 2 rows, but says that it has 3");
    api.on("/l?p=2", json("{'v': [{'id': 3}"));
    assertError(whole("next: {link: /next}"), "cut off");
    api.on("/l?p=2", json("{'error': 'quota'}"));
    assertError(whole("next: {link: /next}"), "matches nothing");
    api.on("/l?p=2", status(200, "<html>Log in</html>").with("Content-Type", "text/html"));
    assertError(whole("next: {link: /next}"), "a web page");
    api.otherwise(json("{'v': [{'id': 1}, {'id': 2}]}"));
    assertError(whole("next: {offset: unknown}"), "same rows");
    assertRows("select count(*) from t", "3");
  }

  @Test
  void aListThatShiftsBetweenPagesIsReadAgain() {
    api.on("/l?o=0", json("[{'id': 1}, {'id': 2}]"), json("[{'id': 2}, {'id': 3}]"));
    api.on("/l?o=1", json("[{'id': 3}, {'id': 4}]"));
    api.on("/l?o=2", json("[{'id': 4}]"));

    assertThatThrownBy(() -> get("get: /l, next: {offset: o}")).hasMessageContaining("join up");

    assertStep(sluice.resume(), "success read=3 inserted=3");
    assertRows("select id from t order by id", "2", "3", "4");
  }

  @Test
  void numberedPagesThatShiftDeleteNoRowThatIsStillThere() {
    sql("alter table t add primary key (id); insert into t values (1), (2), (3), (4)");
    // Between the pages, 1 goes and 5 comes, so the total stays and no page shows 3.
    api.on(
        "/l?p=1",
        json("{'v': [{'id': 1}, {'id': 2}], 'n': 4}"),
        json("{'v': [{'id': 2}, {'id': 3}], 'n': 4}"));
    api.on("/l?p=2", json("{'v': [{'id': 4}, {'id': 5}], 'n': 4}"));

    assertThatThrownBy(() -> whole("next: {page: p, first: 1, total: /n}"))
        .hasMessageContaining("join up");
    assertRows("select id from t order by id", "1", "2", "3", "4");
    sluice.resume();
    assertRows("select id from t order by id", "2", "3", "4", "5");

    asked();
    assertStep(
        whole("next: {page: p, first: 1, total: /n, stable: true}"), "success read=4 unchanged=4");
    assertThat(asked()).containsExactly("/l?p=1", "/l?p=2");
  }

  @Test
  void offsetsOfPagesWithOneRowAreCheckedToo() {
    api.on("/l?o=0", json("[{'id': 1}]"), json("[{'id': 2}]"));
    api.otherwise(json("[]"));
    assertThatThrownBy(() -> get("get: /l, next: {offset: o}")).hasMessageContaining("join up");
  }

  @Test
  @Slow
  void emptyPagesWithoutEndAreRefused() {
    AtomicInteger pages = new AtomicInteger();
    api.otherwise(
        exchange ->
            json("[]")
                .with("Link", "</l?p=%s>; rel=next".formatted(pages.incrementAndGet()))
                .send(exchange));
    assertError(get("get: /l"), "1,000 empty ones");
    assertThat(pages).hasValue(1_000);
  }

  @Test
  void aFirstPageIsNotTakenForTheWholeList() {
    for (String sign :
        List.of("'total_pages': 2", "'meta': {'totalCount': 2}", "'@odata.count': 2")) {
      api.on("/l", json("{'v': [{'id': 1}], " + sign + "}"));
      assertError(get("get: /l, rows: /v"), "only the first page");
    }
    api.on("/l", status(200, "<r><i><id>1</id></i><paging><next>/m</next></paging></r>"));
    assertError(get("get: /l, rows: /r/i"), "only the first page", "/paging/next");

    api.on("/l", json("{'v': [{'id': 1, 'total': 9}], 'total': 1, 'pages': 1}"));
    assertStep(get("get: /l, rows: /v"), "success read=1 inserted=1");
    api.on("/l", status(200, "<feed><entry><id>2</id></entry><link rel='next' href='m'/></feed>"));
    api.on("/m", status(200, "<feed><entry><id>3</id><total>9</total></entry></feed>"));
    assertStep(get("get: /l, rows: /feed/entry"), "success read=2 inserted=2");
  }

  @Test
  void parametersStayValuesAndNeedTheirSlice() {
    api.otherwise(json("[{'id': 1}]"));
    String mapping =
        "params: {r: {type: text}}\nsteps: {name: s, target: t, source: {connection: api, %s}%s}";
    sluice.define(
        mapping.formatted("get: '/a b/:r/x:list', params: {$filter: \"R eq ':r'\", q: ':r'}", ""));
    assertStep(runWith("r", "o'/&?"), "success read=1 inserted=1");
    assertThat(asked())
        .containsExactly(
            "/a%20b/o%27%2F%26%3F/x:list?$filter=R%20eq%20%27o%27%27%2F%26%3F%27&q=o%27%2F%26%3F");
    assertError(runWith("r", ".."), "cannot have . or ..");

    sluice.define(mapping.formatted("get: '/l?$filter=N eq :r'", ""));
    assertError(runWith("r", "1 or true"), "single quotes");
    sluice.define(mapping.formatted("get: '/l/:typo'", ""));
    assertError(runWith("r", "a"), ":typo, which has no value");
    sluice.define(
        mapping.formatted(
            "get: '/l/:r'", ", strategy: incremental_update, key: id, delete_missing: true"));
    assertThatThrownBy(() -> runWith("r", "a")).hasMessageContaining("depend on :r");
    assertThat(asked()).isEmpty();
  }

  private StepResult whole(String next) {
    sluice.step(
        "source: {connection: api, get: /l, rows: /v, %s}, target: t, strategy: incremental_update, delete_missing: true"
            .formatted(next));
    return sluice.run();
  }
}
