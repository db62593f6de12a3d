package io.sluice.app.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** Generated sales, numbered from {@code first}. A number always gives the same values. */
record Sales(long first, long rows, LongFunction<Fate> fates) {
  static final int PRODUCTS = 10_000;
  static final List<String> COLUMNS =
      List.of("id", "product_id", "customer_id", "sold_on", "qty", "amount", "channel", "note");

  private static final List<String> CHANNELS = List.of("shop", "online", "market", "wholesale");
  private static final LocalDate OPENING = LocalDate.of(2023, 1, 1);

  static Sales clean(long first, long rows) {
    return new Sales(first, rows, number -> Fate.NEW);
  }

  /** The counts that a run must report. */
  Map<String, Long> counts() {
    Map<String, Long> counts = new HashMap<>(Map.of("read", rows));
    numbers().forEach(number -> counts.merge(fates.apply(number).count(), 1L, Long::sum));
    return counts;
  }

  Path write(Path file) {
    return write(file, numbers());
  }

  /** Writes them in their order to so many files, given the path of each from 0. */
  void writeApart(int files, IntFunction<Path> paths) {
    for (int file = 0; file < files; file++) {
      write(
          paths.apply(file),
          LongStream.range(first + rows * file / files, first + rows * (file + 1) / files));
    }
  }

  Path writeValid(Path file) {
    return write(file, numbers().filter(number -> fates.apply(number).isValid()));
  }

  /** All that a database's own bulk load can read into typed columns. */
  Path writeReadable(Path file) {
    return write(file, numbers().filter(number -> fates.apply(number) != Fate.UNREADABLE));
  }

  private LongStream numbers() {
    return LongStream.range(first, first + rows);
  }

  private Path write(Path file, LongStream numbers) {
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(String.join(",", COLUMNS) + "\n");
      for (Iterator<String> lines = numbers.mapToObj(this::line).iterator(); lines.hasNext(); ) {
        out.write(lines.next());
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String line(long number) {
    SplittableRandom random = new SplittableRandom(number);
    long id = number;
    int product = random.nextInt(1, PRODUCTS + 1);
    String customer = Integer.toString(random.nextInt(1, 250_001));
    LocalDate day = OPENING.plusDays(random.nextInt(3 * 365));
    String quantity = Integer.toString(random.nextInt(1, 20));
    long cents = random.nextInt(100, 100_000);
    String channel = CHANNELS.get(random.nextInt(CHANNELS.size()));
    String note =
        random.nextInt(3) == 0
            ? ""
            : "\"till "
                + random.nextInt(100)
                + ", slip "
                + Long.toHexString(random.nextLong())
                + '"';
    switch (fates.apply(number)) {
      case ADDED -> id += rows;
      case CHANGED -> {
        switch ((int) (number / 10 % 4)) {
          case 0 -> product = product % PRODUCTS + 1;
          case 1 -> cents += 50;
          case 2 -> day = day.plusDays(1);
          default -> note = note.isEmpty() ? "returned" : "";
        }
      }
      case NO_CUSTOMER -> customer = "";
      case NO_QUANTITY -> quantity = "0";
      case UNKNOWN_PRODUCT -> product += PRODUCTS;
      case TWIN -> id -= number % 2;
      case UNREADABLE -> quantity = "some";
      case NEW, UNCHANGED -> {}
    }
    return String.join(
        ",",
        Long.toString(id),
        Integer.toString(product),
        customer,
        day.toString(),
        quantity,
        BigDecimal.valueOf(cents, 2).toPlainString(),
        channel,
        note + "\n");
  }
}
