package io.sluice.connectors.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.postgresql.PostgresConnector;
import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.database.ConnectionSource;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Database;
import io.sluice.core.database.Dialect;
import io.sluice.core.database.Syntax;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** PostgreSQL stands in for a database that has no LIMIT. */
class RespellingTest {
  @Test
  void aDialectRewritesEveryKindOfStatement() {
    List<String> sent = new ArrayList<>();
    try (TestDatabase server = TestDatabase.postgresql();
        Database database =
            new Database("test", withoutLimit(), new ConnectionSource(server::connect), "sluice")) {
      database.observe(sent::add);
      database.write(
          session -> {
            session.execute("create table t as select generate_series(1, 3) as n limit 2");
            assertThat(session.exists("t where n = ?", 3)).isFalse();
            session.stream("select n from t limit 1", rows -> assertThat(rows).hasSize(1));
          });
    }

    assertThat(sent).hasSize(3).allMatch(sql -> sql.endsWith("rows only"));
  }

  private static Connector withoutLimit() {
    UnaryOperator<Object> limits =
        sql -> sql.toString().replaceAll("limit (\\d+)", "fetch first $1 rows only");
    UnaryOperator<Object> syntax = own -> changing(Syntax.class, own, "respelled", limits);
    UnaryOperator<Object> dialect = own -> changing(Dialect.class, own, "syntax", syntax);
    return changing(Connector.class, new PostgresConnector(), "dialect", dialect);
  }

  /** The original, but for the results of one method. */
  private static <T> T changing(
      Class<T> type, Object original, String name, UnaryOperator<Object> change) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object result = method.invoke(original, arguments);
              return method.getName().equals(name) ? change.apply(result) : result;
            }));
  }
}
