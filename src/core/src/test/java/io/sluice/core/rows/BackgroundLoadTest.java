package io.sluice.core.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.core.database.BulkLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackgroundLoadTest {
  private static final String PADDING = "x".repeat(1000);
  private static final int ROWS = 10_000;

  private final List<String> events = new ArrayList<>();

  @Test
  void keepsTheOrderOfRowsWhoseArrayIsReused() {
    try (BulkLoader.Load load = load(number -> {})) {
      add(load, ROWS, PADDING);
      load.finish();
    }

    List<String> expected = new ArrayList<>(numbers(ROWS));
    expected.addAll(List.of("finish", "close"));
    assertThat(events).isEqualTo(expected);
  }

  @Test
  void throwsTheDatabasesOwnFailureAndWritesNothingAfterIt() {
    RuntimeException full = new IllegalStateException("The disk is full");
    for (int failing : new int[] {0, 500, ROWS - 300, ROWS - 1}) {
      events.clear();
      Consumer<String> database =
          number -> {
            if (Integer.parseInt(number) == failing) {
              throw full;
            }
          };

      assertThatThrownBy(
              () -> {
                try (BulkLoader.Load load = load(database)) {
                  add(load, ROWS, PADDING);
                  load.finish();
                }
              })
          .isSameAs(full);

      List<String> expected = new ArrayList<>(numbers(failing));
      expected.add("close");
      assertThat(events).isEqualTo(expected);
    }
  }

  @Test
  void writesNothingOnceItIsAbandoned() {
    try (BulkLoader.Load load = load(number -> {})) {
      add(load, ROWS, PADDING);
    }

    assertThat(events).endsWith("close").doesNotContain("finish");
  }

  @Test
  void holdsOneHugeRowAtATime() {
    try (BulkLoader.Load load = load(number -> {})) {
      add(load, 3, "x".repeat(3_000_000));

      assertThat(events).isEqualTo(numbers(3));
    }
  }

  private static void add(BulkLoader.Load load, int rows, String padding) {
    String[] row = {null, padding};
    for (String number : numbers(rows)) {
      row[0] = number;
      load.add(row);
    }
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private BulkLoader.Load load(Consumer<String> database) {
    return new BackgroundLoad(
        new BulkLoader.Load() {
          @Override
          public void add(String[] values) {
            database.accept(values[0]);
            events.add(values[0]);
          }

          @Override
          public void finish() {
            events.add("finish");
          }

          @Override
          public void close() {
            events.add("close");
          }
        });
  }
}
