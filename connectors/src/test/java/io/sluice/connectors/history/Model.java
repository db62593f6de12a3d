package io.sluice.connectors.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the documented rules say of a target and its error stack, in memory and row by row. It
 * shares no code with the product, and forgets nothing that a later step might ask about.
 */
final class Model {
  private final Rules rules;

  /** The rows that have a fix, open or closed, by id. */
  private final Map<Integer, Arrival> fixed = new HashMap<>();

  private final List<Row> discarded = new ArrayList<>();

  /** For each key, the moment of the newest row that has brought it. */
  private final Map<Integer, Integer> brought = new HashMap<>();

  private List<TargetRow> target = List.of();

  /** In the order in which they are taken up. */
  private List<OpenRow> open = new ArrayList<>();

  /** Numbers ids, runs, rows and fixes alike. */
  private int clock;

  Model(Rules rules) {
    this.rules = rules;
  }

  List<TargetRow> target() {
    return target;
  }

  /** By id. */
  List<OpenRow> open() {
    return open.stream().sorted(Comparator.comparingInt(OpenRow::id)).toList();
  }

  void fix(OpenRow row, Row values) {
    Arrival arrival = row.arrival().fixed(values, tick());
    open.set(open.indexOf(row), row.with(arrival));
    fixed.put(row.id(), arrival);
  }

  void discard(OpenRow row) {
    open.remove(row);
    fixed.remove(row.id());
    discarded.add(row.arrival().arrived());
  }

  Ending run(List<Row> extract, int day, Event.Errors errors) {
    int batch = tick();
    Stream<Row> rows =
        rules.has(Option.ORDER_BY)
            ? extract.stream().sorted(Comparator.comparingInt(Row::seq))
            : extract.stream();
    return step(
        new Step.Input(
            rows.map(row -> withFix(new Arrival(row, row, day, batch, tick(), 0))).toList(),
            day,
            false),
        errors);
  }

  Ending replay(Event.Errors errors) {
    return step(new Step.Input(List.of(), 0, true), errors);
  }

  int tick() {
    return ++clock;
  }

  /** How often a row like this one has been discarded. */
  long discards(Row arrived) {
    return discarded.stream().filter(row -> rules.areAlike(row, arrived)).count();
  }

  /** Whether a newer row had brought the key that this one got only later. */
  boolean isOvertaken(OpenRow row) {
    return row.rekeyed() && brought.getOrDefault(row.key(), 0) > row.arrival().moment();
  }

  /** Takes over what a step leaves, given the rows of it that count as having brought their key. */
  void commit(List<TargetRow> rows, List<OpenRow> stack, List<Arrival> bringers) {
    target = rows;
    open = stack;
    stack.stream()
        .filter(row -> row.arrival().fixedAt() > 0)
        .forEach(row -> fixed.put(row.id(), row.arrival()));
    for (Arrival row : bringers) {
      Optional.ofNullable(rules.key(row))
          .ifPresent(key -> brought.merge(key, row.moment(), Math::max));
    }
  }

  private Ending step(Step.Input input, Event.Errors errors) {
    open.replaceAll(row -> row.withKey(rules.key(row.arrival())));
    return new Step(this, rules, List.copyOf(open), input, errors).end();
  }

  /** The row with the latest fix that was made to one like it. */
  private Arrival withFix(Arrival row) {
    return fixed.entrySet().stream()
        .filter(fix -> rules.areAlike(fix.getValue().arrived(), row.arrived()))
        .max(
            Comparator.comparing((Map.Entry<Integer, Arrival> fix) -> fix.getValue().fixedAt())
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getValue)
        .map(
            fix ->
                new Arrival(
                    fix.arrived().equals(row.arrived())
                        ? fix.values()
                        : rules.withUnusedOf(row.values(), fix.values()),
                    fix.arrived(),
                    row.day(),
                    row.batch(),
                    row.moment(),
                    fix.fixedAt()))
        .orElse(row);
  }
}
