package io.sluice.connectors.history;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Draws a history from a seed. Values come from small sets, so that rows keep meeting. */
final class Histories {
  private final SplittableRandom random;
  private final Set<Option> options;
  private final List<List<Row>> extracts = new ArrayList<>();

  private Histories(long seed) {
    random = new SplittableRandom(seed);
    options = options();
  }

  static History draw(long seed) {
    return new Histories(seed).history();
  }

  private History history() {
    List<Event> events = new ArrayList<>();
    if (chance(60)) {
      events.add(errors());
    }
    events.add(run());
    for (int loads = random.nextInt(2, 5); loads > 0; loads--) {
      for (int between = random.nextInt(5); between > 0; between--) {
        events.add(between());
      }
      if (options.contains(Option.DAY) && chance(60)) {
        events.add(new Event.Day(random.nextInt(1, 4)));
      }
      events.add(chance(loads == 1 ? 60 : 20) ? new Event.Replay() : run());
    }
    return new History(options, events);
  }

  private Set<Option> options() {
    Set<Option> drawn = EnumSet.noneOf(Option.class);
    for (Option option : Option.values()) {
      int percent =
          switch (option) {
            case INCREMENTAL, ORDER_BY, SLICE, DELETE_ANY_NUMBER -> 60;
            case KEYLESS, RESUME -> 25;
            default -> 40;
          };
      if (chance(percent) && drawn.add(option) && !Option.valid(drawn)) {
        drawn.remove(option);
      }
    }
    return drawn;
  }

  private Event between() {
    int position = random.nextInt(6);
    return switch (random.nextInt(options.contains(Option.LOOKUP) ? 18 : 14)) {
      case 0, 1, 2 -> new Event.Fix(position, "qty", qty());
      case 3, 10, 11 -> new Event.Fix(position, "id", id());
      case 4 -> new Event.Fix(position, "code", code());
      case 5 -> new Event.Fix(position, "store", store());
      case 6 -> new Event.Fix(position, "op", pick("", "D", "F"));
      case 7, 8 -> new Event.Discard(position);
      case 9 -> new Event.Store(random.nextInt(2, 4));
      case 12, 13 -> errors();
      default ->
          new Event.Name(
              pick("5", "6", "01", "x", "y"), random.nextInt(1, 7), random.nextInt(1, 3));
    };
  }

  private Event errors() {
    String policy =
        chance(60)
            ? "load_and_warn"
            : pick("load_and_pass", "load_and_fail", "fail_and_trace", "fail_fast");
    boolean limited = policy.startsWith("load_") && chance(30);
    return new Event.Errors(
        policy, limited ? pick("0", "1", "2", "25%", "50%") : "none", chance(70));
  }

  /** A new extract, or an earlier one with a few rows changed or left out. */
  private Event run() {
    List<Row> rows = new ArrayList<>();
    if (!extracts.isEmpty() && chance(50)) {
      for (Row row : extracts.get(random.nextInt(extracts.size()))) {
        if (chance(85)) {
          rows.add(chance(75) ? row : chance(50) ? row.with("qty", qty()) : row.with("op", op()));
        }
      }
    } else {
      int size = chance(4) ? 0 : random.nextInt(1, 8);
      for (int seq = 1; seq <= size; seq++) {
        boolean again = !rows.isEmpty() && chance(5);
        Row row = again ? rows.get(rows.size() - 1) : row(chance(8) ? seq - 1 : seq);
        rows.add(random.nextInt(rows.size() + 1), row);
      }
    }
    extracts.add(rows);
    return new Event.Run(rows);
  }

  private Row row(int seq) {
    String qty = chance(78) ? qty() : pick("77", "88", "two", "");
    String op = chance(75) ? "" : op();
    return Row.parse(String.join(",", Integer.toString(seq), id(), qty, store(), code(), op));
  }

  /** No mapping gives N a meaning, and many use no op at all. */
  private String op() {
    return pick("D", "D", "F", "F1", "F2", "N");
  }

  private String id() {
    return chance(82) ? Integer.toString(random.nextInt(1, 7)) : pick("01", "02", "x", "y", "");
  }

  private String qty() {
    return chance(92) ? pick("1", "2", "3") : "99";
  }

  private String store() {
    return chance(86) ? pick("1", "1", "") : pick("2", "2", "3", "z");
  }

  private String code() {
    return chance(62) ? "" : chance(94) ? pick("1", "2", "3", "4", "04") : "a";
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(String... values) {
    return values[random.nextInt(values.length)];
  }
}
