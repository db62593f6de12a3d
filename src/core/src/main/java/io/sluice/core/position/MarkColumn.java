package io.sluice.core.position;

import static io.sluice.core.database.CanonicalText.TIMESTAMP;
import static io.sluice.core.database.CanonicalText.UTC;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.plan.Input;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.step.PlannedStep;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A watermark's column, and arithmetic on its values, which are canonical text.
 *
 * @param staged its typed column in staging
 */
public record MarkColumn(
    PlannedStep load, Watermark option, String name, String staged, SqlType type) {
  private static final int TEXTS_SAMPLED = 1_000;
  private static final Pattern NUMBER_OR_DATE =
      Pattern.compile(
          "[-+]?\\d+([.,]\\d+)?|\\d{1,2}[./-](\\d{1,2}|\\p{L}{3,9})[./-]\\d{2,4}([ T].*)?");

  private static final Watermark.Lookback USUAL = new Watermark.Time(Duration.ofHours(1));

  /** That of a load that reads by a watermark. */
  public static Optional<MarkColumn> of(PlannedStep load) {
    return Optional.ofNullable(load.step().watermark())
        .filter(option -> !load.replays())
        .map(option -> find(load, option));
  }

  private static MarkColumn find(PlannedStep load, Watermark option) {
    Input input = load.plan().input();
    String name =
        InputNames.find(input.names(), Function.identity(), option.column())
            .orElseThrow(
                () ->
                    origin(load)
                        .invalid(
                            "watermark: the source has no column '%s'. %s"
                                .formatted(
                                    option.column(),
                                    Suggestions.suggest(option.column(), input.names()))));
    int reading = input.firstReading(input.names().indexOf(name));
    return new MarkColumn(
        load, option, name, Input.value(reading), input.readings().get(reading).type());
  }

  /** Whether a filtered row must be judged again when the same mark next lets it in. */
  public boolean rereadsFiltered(Mapping mapping) {
    return new Mentions(mapping, load.step())
        .filterMayRelent(Objects.requireNonNullElse(option.per(), List.of()));
  }

  /** Refuses options that do not suit the column. */
  public void requireSuitable() {
    if ((option.lookback() instanceof Watermark.Time && !type.kind().hasDate())
        || (option.lookback() instanceof Watermark.Amount && !type.kind().isNumber())) {
      throw origin(load)
          .at("lookback")
          .invalid(
              "watermark: lookback does not suit '%s', which is %s. Give a duration for a date or timestamp, and a number for a number."
                  .formatted(name, type.sql()));
    }
    if (option.zone() != null
        && (!type.kind().hasDate() || type.kind() == SqlType.Kind.TIMESTAMP_WITH_ZONE)) {
      throw origin(load)
          .at("zone")
          .invalid(
              "watermark: zone does not suit '%s', which is %s. Remove it."
                  .formatted(name, type.sql()));
    }
  }

  /**
   * The least value that a run reads, where the mark stands at this one.
   *
   * @param mayMissCommits whether the column is all there is to find late rows by
   */
  public String lookBack(String mark, boolean mayMissCommits) {
    Watermark.Lookback lookback =
        option.lookback() == null && mayMissCommits && type.kind().hasDate()
            ? USUAL
            : option.lookback();
    try {
      if (lookback instanceof Watermark.Amount back) {
        BigDecimal start = new BigDecimal(mark).subtract(back.amount());
        start = type.unsigned() ? start.max(BigDecimal.ZERO) : start;
        return (type.kind() == SqlType.Kind.INTEGER ? start.setScale(0, RoundingMode.FLOOR) : start)
            .toPlainString();
      }
      if (lookback instanceof Watermark.Time back) {
        LocalDateTime time =
            type.kind() == SqlType.Kind.DATE
                ? LocalDate.parse(mark).atStartOfDay()
                : LocalDateTime.parse(mark.replace(UTC, ""), TIMESTAMP);
        return text(time.minus(back.duration()));
      }
      return mark;
    } catch (NumberFormatException | DateTimeException e) {
      throw SluiceException.failed(
          "watermark: cannot look back from the highest value of %s. Leave rows with such a value out of the source"
              .formatted(name),
          e);
    }
  }

  /**
   * The value that a row written at this moment has; null unless the column is a time.
   *
   * @param assumed the zone of a column that has none, unless the mapping states one
   */
  @Nullable String at(Instant moment, ZoneOffset assumed) {
    ZoneId zone = option.zone() == null ? assumed : option.zone();
    return type.kind().hasDate()
        ? text(
            LocalDateTime.ofInstant(
                moment.truncatedTo(ChronoUnit.SECONDS),
                type.kind() == SqlType.Kind.TIMESTAMP_WITH_ZONE ? ZoneOffset.UTC : zone))
        : null;
  }

  /** The greatest of a value and those that a query gives as {@code sl_mark}. */
  public @Nullable String greatest(Session session, @Nullable String value, String query) {
    List<String> candidates = new ArrayList<>(List.of(query));
    if (value != null) {
      candidates.add("select " + literal(value));
    }
    return session
        .first(
            "select %s from (select sl_mark from (%s) candidates where sl_mark is not null order by sl_mark desc limit 1) best"
                .formatted(asText("sl_mark"), String.join(" union all ", candidates)),
            row -> row.getString(1))
        .orElse(null);
  }

  public boolean isAbove(Session session, @Nullable String value, @Nullable String other) {
    return value != null
        && other != null
        && session.exists(
            "(select 1 as sl_row) one where %s > %s".formatted(literal(value), literal(other)));
  }

  public String literal(String text) {
    return load.dialect().conversions().literal(text, type);
  }

  public String asText(String value) {
    return load.dialect().conversions().asText(value, type);
  }

  private String text(LocalDateTime time) {
    return switch (type.kind()) {
      case DATE -> time.toLocalDate().toString();
      case TIMESTAMP_WITH_ZONE -> TIMESTAMP.format(time) + UTC;
      default -> TIMESTAMP.format(time);
    };
  }

  private static Origin origin(PlannedStep load) {
    return load.step().origin().at("watermark");
  }

  /** As text, 10 comes before 9, and 1 February before 31 January. */
  void requireNoSpelledValues(Session session) {
    if (type().kind() != SqlType.Kind.TEXT) {
      return;
    }
    List<String> texts =
        session.list(
            "select %1$s from %2$s where %1$s is not null limit %3$d"
                .formatted(staged(), StagedRows.table(load), TEXTS_SAMPLED),
            row -> row.getString(1));
    long spelled =
        texts.stream().filter(text -> NUMBER_OR_DATE.matcher(text.strip()).matches()).count();
    if (2 * spelled > texts.size()) {
      throw SluiceException.failed(
          "watermark: %1$s holds numbers or dates as text, which sorts 10 before 9, so rows would be missed. Read a query that casts %1$s to its real type"
              .formatted(name()));
    }
  }
}
