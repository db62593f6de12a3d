package io.sluice.core.web;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Tells the new rows of one read from those that earlier reads had. The service is asked from a
 * little below the mark, for rows that came late, so the position also remembers the rows up there.
 */
final class WebWatermark {
  static final String BLANK = ":watermark";

  private static final int MOST_REMEMBERED = 50_000;
  private static final BigDecimal HOUR = BigDecimal.valueOf(3_600);

  private final Options options;
  private final Instant began;
  private final @Nullable Mark start;
  private final @Nullable Mark from;
  private final Map<Long, Integer> expected = new HashMap<>();
  private final List<Met> unmarked = new ArrayList<>();
  private final PriorityQueue<Met> marked = new PriorityQueue<>(Comparator.comparing(Met::order));
  private @Nullable Mark mark;
  private @Nullable BigDecimal highestForgotten;
  private boolean anyMarked;

  /**
   * What the mapping says.
   *
   * @param lookback a number, or seconds; null for the default
   * @param remembers false where rows at the mark are taken to be all there
   */
  record Options(
      String column, @Nullable String start, @Nullable BigDecimal lookback, boolean remembers) {

    static Options read(Value value) {
      Section watermark = value.section("column", "start", "lookback");
      boolean remembers = !watermark.or("lookback", Value::text, "").equals("none");
      return new Options(
          watermark.required("column").text(),
          watermark.optional("start", Value::text),
          remembers ? watermark.optional("lookback", Options::amount) : BigDecimal.ZERO,
          remembers);
    }

    private static BigDecimal amount(Value value) {
      return value.text().matches("\\d{1,18}(\\.\\d{1,18})?")
          ? new BigDecimal(value.text())
          : BigDecimal.valueOf(value.duration("a duration, a number or none").toSeconds());
    }
  }

  /** A row that has been read, with the rank of its value if it has one. */
  record Met(@Nullable BigDecimal rank, long hash) {
    BigDecimal order() {
      return rank == null ? BigDecimal.ZERO : rank;
    }
  }

  /** What is stored. */
  record Position(@Nullable Mark mark, List<Met> met) {}

  WebWatermark(Options options, Optional<String> stored, Instant began) {
    Position position =
        stored.map(json -> Json.read(json, Position.class)).orElse(new Position(null, List.of()));
    this.options = options;
    this.began = began;
    this.start = Optional.ofNullable(options.start()).flatMap(Mark::of).orElse(null);
    this.mark = position.mark();
    this.from = mark == null ? null : floorOf(mark);
    for (Met met : position.met()) {
      expected.merge(met.hash(), 1, Integer::sum);
      if (met.rank() != null) {
        marked.add(met);
      }
    }
  }

  /** What the service is asked for; empty at first, unless the mapping gives a start. */
  Optional<String> asked() {
    return Optional.ofNullable(from == null || isBeforeStart(from) ? options.start() : from.text());
  }

  boolean isNew(Map<String, @Nullable String> row, long hash) {
    Mark value =
        PageRows.valueOf(row, options.column())
            .flatMap(Mark::of)
            .filter(found -> mark == null || found.isTime() == mark.isTime())
            .orElse(null);
    anyMarked |= value != null;
    if (value != null && (isBeforeStart(value) || (from != null && isPassed(value.rank(), from)))) {
      return false;
    }
    boolean isKnown = expected.containsKey(hash);
    expected.computeIfPresent(hash, (key, count) -> count == 1 ? null : count - 1);
    if (value == null) {
      unmarked.add(new Met(null, hash));
      if (unmarked.size() > MOST_REMEMBERED) {
        throw unreadable();
      }
    } else {
      if (!value.isAfter(began) && (mark == null || value.rank().compareTo(mark.rank()) > 0)) {
        mark = value;
      }
      if (!isKnown) {
        remember(new Met(value.rank(), hash));
      }
    }
    return !isKnown;
  }

  /** The position after all rows. */
  String reached() {
    if (mark == null && !anyMarked && !unmarked.isEmpty()) {
      throw unreadable();
    }
    Mark floor = mark == null ? null : floorOf(mark);
    if (highestForgotten != null && (floor == null || !isPassed(highestForgotten, floor))) {
      throw SluiceException.failed(
          String.format(
              Locale.ROOT,
              "More than %,d rows have their %s within 'lookback' of the highest, which is the limit. Shorten 'lookback', or write 'lookback: none'",
              MOST_REMEMBERED,
              options.column()));
    }
    List<Met> met = new ArrayList<>(unmarked);
    marked.stream().filter(row -> floor == null || !isPassed(row.order(), floor)).forEach(met::add);
    return Json.write(new Position(mark, met));
  }

  private boolean isBeforeStart(Mark value) {
    return start != null
        && start.isTime() == value.isTime()
        && value.rank().compareTo(start.rank()) < 0;
  }

  private void remember(Met row) {
    marked.add(row);
    if (marked.size() > MOST_REMEMBERED) {
      BigDecimal lowest = marked.remove().order();
      highestForgotten = highestForgotten == null ? lowest : highestForgotten.max(lowest);
    }
  }

  /** Whether a row with this rank lies where all rows count as read. */
  private boolean isPassed(BigDecimal rank, Mark floor) {
    return rank.compareTo(floor.rank()) < (options.remembers() ? 0 : 1);
  }

  private Mark floorOf(Mark reached) {
    if (!options.remembers()) {
      return reached;
    }
    BigDecimal usual = reached.isTime() ? HOUR : BigDecimal.ZERO;
    return reached.less(options.lookback() == null ? usual : options.lookback());
  }

  private SluiceException unreadable() {
    return SluiceException.failed(
        "The rows have no number, and no time such as 2024-02-29T08:30:00Z, in '%s'. Check the watermark's 'column'"
            .formatted(options.column()));
  }
}
