package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.connectors.testing.WebServer;
import io.sluice.core.ledger.RunRequest;
import io.sluice.core.ledger.Status;
import io.sluice.core.ledger.StepResult;
import io.sluice.core.sql.ParameterValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test of loads with a web service, which is the connection {@code api}. */
abstract class WebCase extends LoadCase {
  final WebServer api = new WebServer();

  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @BeforeEach
  void connect() {
    connect(api.url(), "");
  }

  void connect(String url, String keys) {
    sluice.close();
    sluice = new LoadFixture(database, folder, "api: {url: '%s', %s}".formatted(url, keys));
  }

  @AfterEach
  void stop() {
    api.close();
  }

  /** Loads {@code t} from a source with these keys. */
  StepResult get(String keys) {
    sluice.step("source: {connection: api, %s}, target: t".formatted(keys));
    return sluice.run();
  }

  StepResult runWith(String parameter, String text) {
    Map<String, ParameterValue> values = new HashMap<>();
    values.put(parameter, new ParameterValue("text", text));
    return sluice.run(new RunRequest(RunRequest.Mode.RUN, values, null, false, null)).get(0);
  }

  List<String> asked() {
    return api.takeRequests().stream().map(WebServer.Request::target).toList();
  }

  static void assertError(StepResult result, String... words) {
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains(words);
  }
}
