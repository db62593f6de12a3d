package io.sluice.core.web;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.RowSink;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sees the rows of one page on their way to the sink, and notes what paging must know of them. */
final class PageRows implements RowSink.Review {
  private static final Pattern OLD_DATE = Pattern.compile("/Date\\((-?\\d{1,15})([+-]\\d{4})?\\)/");

  private final boolean hasOldDates;
  private final @Nullable WebWatermark watermark;
  private final @Nullable Long overlap;
  private Map<String, @Nullable String> last = Map.of();
  private boolean overlaps;
  private long rows;
  private long lastHash;
  private long hash;
  private long place;

  /**
   * Has seen no row yet.
   *
   * @param overlap the hash of the last page's last row, if this page was asked to begin with it
   */
  PageRows(boolean hasOldDates, @Nullable WebWatermark watermark, @Nullable Long overlap) {
    this.hasOldDates = hasOldDates;
    this.watermark = watermark;
    this.overlap = overlap;
  }

  static long hashOf(String text) {
    return ByteBuffer.wrap(Digests.sha256().digest(text.getBytes(StandardCharsets.UTF_8)))
        .getLong();
  }

  /** A row's value, however the column's name is spelled. */
  static Optional<String> valueOf(Map<String, @Nullable String> row, String column) {
    return Optional.ofNullable(row.get(column))
        .or(() -> InputNames.find(row.keySet(), Function.identity(), column).map(row::get));
  }

  static long placeOf(String file, long line) {
    return hashOf(file + ":" + line);
  }

  @Override
  public void at(String file, long line) {
    place = watermark == null ? 0 : placeOf(file, line);
  }

  @Override
  public boolean keeps(Map<String, @Nullable String> row, @Nullable String malformed) {
    if (hasOldDates) {
      row.replaceAll((column, text) -> text == null ? null : standardDate(text));
    }
    // Which columns a row lacks depends on the other rows of its page.
    Map<String, @Nullable String> given = new TreeMap<>(row);
    given.values().removeIf(text -> text == null);
    lastHash = hashOf(malformed == null ? Json.write(given) : malformed);
    hash = hash * 31 + lastHash;
    last = row;
    if (rows++ == 0 && overlap != null) {
      overlaps = overlap == lastHash;
      return false;
    }
    return watermark == null || watermark.isNew(row, lastHash, place);
  }

  private static String standardDate(String text) {
    Matcher date = OLD_DATE.matcher(text);
    if (!date.matches()) {
      return text;
    }
    Instant time = Instant.ofEpochMilli(Long.parseLong(date.group(1)));
    if (date.group(2) == null) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
          LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    }
    // Services disagree on what any other offset means, so such a value stays as it is.
    return date.group(2).endsWith("0000") ? time.toString() : text;
  }

  /** Whether it began with the row that it was asked to. */
  boolean joinsUp() {
    return overlap == null || overlaps;
  }

  /** Without the one that the last page had too. */
  long count() {
    return overlap == null ? rows : Math.max(rows - 1, 0);
  }

  long hash() {
    return hash;
  }

  long lastHash() {
    return lastHash;
  }

  Optional<String> lastValue(String column) {
    return valueOf(last, column);
  }
}
