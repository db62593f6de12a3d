package io.sluice.connectors.load;

import io.sluice.connectors.testing.JsonServer;
import io.sluice.connectors.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Against a service that others wrote, with the example's data. */
@Slow
class JsonServerTest extends WebCase {
  private static final Path EXAMPLE =
      Path.of(Files.isDirectory(Path.of("examples")) ? "." : "..", "examples/web");

  @Test
  void theExampleAndEachKindOfPagingLoadAllOrders() throws IOException {
    try (JsonServer shop = new JsonServer(EXAMPLE.resolve("shop.json"))) {
      connect(shop.url(), "");
      sql("create table t (id int)");
      for (String paging :
          List.of(
              "params: {_page: 1, _limit: 2}",
              "params: {_limit: 2}, next: {page: _page, first: 1}",
              "params: {_limit: 2}, next: {offset: _start, total: header X-Total-Count}")) {
        assertStep(get("get: /orders, " + paging), "success read=5 inserted=5");
      }
      assertRows("select count(*) from t group by id", "3", "3", "3", "3", "3");
      assertError(get("get: /orders, params: {_limit: 2}"), "X-Total-Count");
      assertError(get("get: /orders, next: {page: p, first: 1}"), "same rows");

      String orders =
          Files.readString(EXAMPLE.resolve("mappings/orders.yaml")).replace("shop", "api");
      sql(orders.replaceFirst("(?s).*sql: ([^\n]*).*", "$1"));
      sluice.define(orders);
      assertStep(sluice.run(), "warning read=5 inserted=4 rejected=1");

      sluice.csv("id,rate", "CHF,1.04");
      sql("create table sent (rate numeric)");
      sluice.define(
          """
          flow:
            rates: {file: a.csv, types: {rate: numeric}}
            posted: {from: rates, http: {connection: api, post: /rates, body: [id, rate]}}
          steps: {name: s, source: {flow: posted}, target: sent}
          """);
      assertStep(sluice.run(), "success read=1 inserted=1");

      sluice.define(orders);
      assertStep(sluice.replay(), "success recycled=1 inserted=1");
      assertStep(sluice.run(), "success");
      assertRows("select count(*), sum(rate) from sale", "5|4.8800");
    }
  }
}
