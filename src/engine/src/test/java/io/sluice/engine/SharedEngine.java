package io.sluice.engine;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One engine for all the tests of a class. Its searches do not lag. */
abstract class SharedEngine {
  static Connection engine;
  static EmbeddedEngine embedded;

  @BeforeAll
  static void start(@TempDir Path state) {
    embedded = EmbeddedEngine.start(state, EngineOptions.defaults().withSearchLag(Duration.ZERO));
    engine = new Connection(embedded);
  }

  @AfterAll
  static void stop() {
    engine.close();
    embedded.close();
  }
}
