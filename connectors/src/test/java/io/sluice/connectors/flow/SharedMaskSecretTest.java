package io.sluice.connectors.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.connectors.load.LoadFixture;
import io.sluice.connectors.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers that share no folder would each make up a secret, and so mask one value differently. */
class SharedMaskSecretTest {
  private static final String FLOW = "f: {query: select 1 as v}\nn: {from: f, mask: {v: key}}";

  @TempDir Path folder;

  @Test
  void onAClusterAMaskNeedsTheSetting() {
    try (TestDatabase database = TestDatabase.duckdb();
        LoadFixture sluice =
            new LoadFixture(database, folder, "\ncamunda: {client: {mode: self-managed}}")) {
      database.execute("create table t (v text)");
      sluice.define("flow:\n" + FLOW.indent(2) + "steps: {name: s, source: {flow: n}, target: t}");

      assertThat(sluice.run().message()).contains("all workers share", "'mask_secret'");
      assertThat(database.rows("select * from t")).isEmpty();
      assertThat(folder.resolve(".secrets")).doesNotExist();
    }
  }

  @Test
  void inAnApplicationAMaskNeedsTheSetting() throws IOException {
    try (FlowBench bench = new FlowBench(TestDatabase.duckdb(), folder, "")) {
      assertThatThrownBy(() -> bench.rows(FLOW))
          .hasMessageContainingAll("all workers share", "'mask_secret'");
      assertThat(folder.resolve(".secrets")).doesNotExist();
    }
  }
}
