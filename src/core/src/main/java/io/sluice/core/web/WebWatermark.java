package io.sluice.core.web;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.web.MarkAdvance.Riser;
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
import java.util.Set;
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
  private final @Nullable Mark earlier;
  private final Map<Long, Integer> expected = new HashMap<>();
  private final List<Met> unmarked = new ArrayList<>();
  private final PriorityQueue<Ranked> marked =
      new PriorityQueue<>(Comparator.comparing(Ranked::rank));
  private final Set<Long> rejected;
  private @Nullable Mark mark;

  /** Where the mark goes if all new rows load. */
  private @Nullable Mark highest;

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
      Section watermark = value.section("column", "start", "lookback", "per");
      boolean remembers = !watermark.or("lookback", Value::text, "").equals("none");
      return new Options(
          watermark.required("column").text(),
          watermark.optional("start", Value::text),
          remembers ? watermark.optional("lookback", Options::amount) : BigDecimal.ZERO,
          remembers);
    }

    /** From where the service is asked. */
    Mark floorOf(Mark reached) {
      if (!remembers) {
        return reached;
      }
      BigDecimal usual = reached.isTime() ? HOUR : BigDecimal.ZERO;
      return reached.less(lookback == null ? usual : lookback);
    }

    /** Whether a row with this rank lies where all rows count as read. */
    boolean passes(@Nullable Mark reached, BigDecimal rank) {
      return reached != null && rank.compareTo(floorOf(reached).rank()) < (remembers ? 0 : 1);
    }

    private static BigDecimal amount(Value value) {
      return value.text().matches("\\d{1,18}(\\.\\d{1,18})?")
          ? new BigDecimal(value.text())
          : BigDecimal.valueOf(value.duration("a duration, a number or none").toSeconds());
    }
  }

  /** A row that has been read, with the rank of its value if it has one. */
  record Met(@Nullable BigDecimal rank, long hash) {}

  /** What is stored. {@code rejected} has the hashes of those rows that never move the mark. */
  record Position(@Nullable Mark mark, List<Met> met, List<Long> rejected) {}

  private record Ranked(BigDecimal rank, long hash, @Nullable Riser riser) {}

  WebWatermark(Options options, Optional<String> stored, Instant began) {
    Position position =
        stored
            .map(json -> Json.read(json, Position.class))
            .orElse(new Position(null, List.of(), List.of()));
    this.options = options;
    this.began = began;
    this.start = Optional.ofNullable(options.start()).flatMap(Mark::of).orElse(null);
    this.earlier = position.mark();
    this.mark = earlier;
    this.highest = earlier;
    this.rejected = Set.copyOf(position.rejected());
    for (Met met : position.met()) {
      expected.merge(met.hash(), 1, Integer::sum);
      if (met.rank() != null) {
        marked.add(new Ranked(met.rank(), met.hash(), null));
      }
    }
  }

  /** What the service is asked for; empty at first, unless the mapping gives a start. */
  Optional<String> asked() {
    Mark from = earlier == null ? null : options.floorOf(earlier);
    return Optional.ofNullable(from == null || isBeforeStart(from) ? options.start() : from.text());
  }

  boolean isNew(Map<String, @Nullable String> row, long hash, long place) {
    Mark value =
        PageRows.valueOf(row, options.column())
            .flatMap(Mark::of)
            .filter(found -> highest == null || found.isTime() == highest.isTime())
            .orElse(null);
    anyMarked |= value != null;
    if (value != null && (isBeforeStart(value) || options.passes(earlier, value.rank()))) {
      return false;
    }
    boolean isKnown = expected.containsKey(hash);
    expected.computeIfPresent(hash, (key, count) -> count == 1 ? null : count - 1);
    if (value == null) {
      unmarked.add(new Met(null, hash));
      if (unmarked.size() > MOST_REMEMBERED) {
        throw unreadable();
      }
      return !isKnown;
    }
    boolean rises = !value.isAfter(began) && !rejected.contains(hash);
    if (rises && value.exceeds(highest)) {
      highest = value;
    }
    if (!isKnown) {
      remember(new Ranked(value.rank(), hash, rises ? new Riser(value, hash, place) : null));
    } else if (rises && value.exceeds(mark)) {
      mark = value;
    }
    return !isKnown;
  }

  /** What there is to know after all rows. */
  MarkAdvance reached() {
    if (highest == null && !anyMarked && !unmarked.isEmpty()) {
      throw unreadable();
    }
    if (highestForgotten != null && !options.passes(highest, highestForgotten)) {
      throw SluiceException.failed(
          String.format(
              Locale.ROOT,
              "More than %,d rows have their %s within 'lookback' of the highest, which is the limit. Shorten 'lookback', or write 'lookback: none'",
              MOST_REMEMBERED,
              options.column()));
    }
    List<Met> met = new ArrayList<>(unmarked);
    List<Riser> risers = new ArrayList<>();
    while (!marked.isEmpty()) {
      Ranked row = marked.remove();
      if (row.riser() == null) {
        met.add(new Met(row.rank(), row.hash()));
      } else {
        risers.add(row.riser());
      }
    }
    return new MarkAdvance(
        new Position(mark, met, List.copyOf(rejected)), risers, highestForgotten);
  }

  private boolean isBeforeStart(Mark value) {
    return start != null
        && start.isTime() == value.isTime()
        && value.rank().compareTo(start.rank()) < 0;
  }

  private void remember(Ranked row) {
    marked.add(row);
    if (marked.size() > MOST_REMEMBERED) {
      BigDecimal lowest = marked.remove().rank();
      highestForgotten = highestForgotten == null ? lowest : highestForgotten.max(lowest);
    }
  }

  private SluiceException unreadable() {
    return SluiceException.failed(
        "The rows have no number, and no time such as 2024-02-29T08:30:00Z, in '%s'. Check the watermark's 'column'"
            .formatted(options.column()));
  }
}
