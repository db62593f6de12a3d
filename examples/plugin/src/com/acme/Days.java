package com.acme;

import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A calendar: one row for each day, from where the last run ended. */
public class Days implements RowSource {

  @Override
  public String key() {
    return "days_from";
  }

  @Override
  public Set<String> options() {
    return Set.of("days_per_run");
  }

  @Override
  public void check(Section options) {
    first(options);
    perRun(options);
  }

  @Override
  public List<String> columns(SourceRequest request) {
    return List.of("day", "weekday");
  }

  @Override
  public boolean hasPosition(Section options) {
    return true;
  }

  @Override
  public Optional<String> read(SourceRequest request, RowSink rows) {
    LocalDate start = request.position().map(LocalDate::parse).orElse(first(request.options()));
    LocalDate end = start.plusDays(perRun(request.options()));
    rows.from("days from " + start);
    for (LocalDate day = start; day.isBefore(end); day = day.plusDays(1)) {
      rows.add(Map.of("day", day.toString(), "weekday", day.getDayOfWeek().name()));
    }
    return Optional.of(end.toString());
  }

  private static LocalDate first(Section options) {
    Value value = options.required("days_from");
    try {
      return LocalDate.parse(value.text());
    } catch (DateTimeParseException e) {
      throw value.mustBe("a date such as 2024-01-31");
    }
  }

  private static long perRun(Section options) {
    return options.or("days_per_run", value -> value.whole(1, 100_000), 7L);
  }
}
