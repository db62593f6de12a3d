package io.sluice.bpmn;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.sluice.core.Plurals;
import io.sluice.core.mapping.Mapping;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/**
 * When a mapping's {@code triggers.schedule} fires. A time of day that a change of clocks skips
 * fires as much later as the clocks moved, and one that happens twice fires the first time.
 */
public final class Schedule {
  private final ExecutionTime times;
  private final ZoneId zone;
  private final boolean everyHour;

  private Schedule(ExecutionTime times, ZoneId zone, boolean everyHour) {
    this.times = times;
    this.zone = zone;
    this.everyHour = everyHour;
  }

  /** The mapping's schedule, if it has one. Refuses a wrong one with file and line. */
  public static Optional<Schedule> of(Mapping mapping) {
    String cron = mapping.triggers().schedule();
    if (cron == null) {
      return Optional.empty();
    }

    try {
      return Optional.of(parse(cron, mapping.triggers().zone()));
    } catch (IllegalArgumentException e) {
      throw mapping
          .origin()
          .at("triggers", "schedule")
          .invalid(
              "The 'schedule' \"%s\" is not valid: %s. Write six fields, seconds first (\"0 30 2 * * *\"), or five as in Unix cron (\"30 2 * * *\")."
                  .formatted(
                      cron,
                      String.valueOf(e.getMessage())
                          .replace("Failed to parse cron expression. ", "")));
    }
  }

  private static Schedule parse(String cron, ZoneId zone) {
    String[] fields = cron.strip().split("\\s+", -1);
    if (fields.length != 5 && fields.length != 6) {
      throw new IllegalArgumentException("it has " + Plurals.count(fields.length, "field"));
    }
    CronType type = fields.length == 5 ? CronType.UNIX : CronType.SPRING53;
    CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type));
    ExecutionTime times = ExecutionTime.forCron(parser.parse(String.join(" ", fields)));
    if (times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC)).isEmpty()) {
      throw new IllegalArgumentException("it never fires");
    }
    return new Schedule(times, zone, fields[fields.length - 4].equals("*"));
  }

  /** The first firing after that moment. */
  public Instant next(Instant after) {
    ZoneOffset offset = zone.getRules().getOffset(after);
    if (everyHour) {
      // Such a schedule counts real hours, so it also fires in the one that is repeated.
      Instant firing = nextOnClock(LocalDateTime.ofInstant(after, offset)).toInstant(offset);
      var change = zone.getRules().nextTransition(after);
      return change == null || firing.isBefore(change.getInstant())
          ? firing
          : firstFrom(change.getInstant());
    }
    // Just after the clocks went forward, the times that they skipped are still due.
    var change = zone.getRules().previousTransition(after.plusNanos(1));
    LocalDateTime time = LocalDateTime.ofInstant(after, offset);
    if (change != null
        && change.isGap()
        && after.isBefore(change.getInstant().plus(change.getDuration()))) {
      time = time.minus(change.getDuration());
    }
    Instant firing;
    do {
      time = nextOnClock(time);
      firing = time.atZone(zone).toInstant();
    } while (!firing.isAfter(after));
    return firing;
  }

  private Instant firstFrom(Instant moment) {
    ZoneOffset offset = zone.getRules().getOffset(moment);
    LocalDateTime time = LocalDateTime.ofInstant(moment, offset);
    return nextOnClock(time.minusSeconds(1)).equals(time) ? moment : next(moment);
  }

  private LocalDateTime nextOnClock(LocalDateTime after) {
    ZonedDateTime second = after.withNano(0).atZone(ZoneOffset.UTC);
    return times.nextExecution(second).orElseThrow().toLocalDateTime();
  }
}
