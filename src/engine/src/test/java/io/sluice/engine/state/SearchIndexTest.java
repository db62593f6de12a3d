package io.sluice.engine.state;

import static io.sluice.engine.state.SearchIndex.Kind.USER_TASK;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchIndexTest {
  @Test
  void theEntriesThatEndedFirstAreDroppedAndOpenOnesNever(@TempDir Path folder) {
    try (Database database = new Database(folder.resolve("engine"))) {
      SearchIndex index = new SearchIndex(database, Duration.ZERO);
      Documents documents = new Documents(database);
      documents.put(2, "[]");
      index.add(USER_TASK, 1, new HashMap<>());

      for (long key = 2; key <= 5_002; key++) {
        index.add(USER_TASK, key, new HashMap<>());
        index.end(key, Map.of("state", "COMPLETED"));
      }

      assertThat(index.all(USER_TASK)).hasSize(5_001);
      assertThat(index.find(USER_TASK, 1)).isPresent();
      assertThat(index.find(USER_TASK, 2)).isEmpty();
      assertThat(documents.find(2)).isEmpty();
    }
  }
}
