package io.sluice.core.database;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers rows, and hands them on when they are many or large, so that memory follows bytes. */
public final class Batch<T> {
  /** The most rows that are held at a time. */
  public static final int ROWS = 2_000;

  /** About the most text that is held at a time. One row may be larger. */
  public static final int CHARACTERS = 4_000_000;

  private final Consumer<List<T>> consumer;
  private final List<T> rows = new ArrayList<>();
  private long characters;

  public Batch(Consumer<List<T>> consumer) {
    this.consumer = consumer;
  }

  public static long characters(Collection<? extends @Nullable String> values) {
    long characters = 0;
    for (String value : values) {
      characters += value == null ? 0 : value.length();
    }
    return characters;
  }

  public void add(T row, long itsCharacters) {
    rows.add(row);
    characters += itsCharacters;
    if (rows.size() == ROWS || characters >= CHARACTERS) {
      flush();
    }
  }

  /** Hands on what is left, if anything. */
  public void flush() {
    if (!rows.isEmpty()) {
      consumer.accept(List.copyOf(rows));
      rows.clear();
      characters = 0;
    }
  }
}
