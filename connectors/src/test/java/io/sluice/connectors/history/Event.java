package io.sluice.connectors.history;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** One thing that happens in a history. Its text form is one line, which {@link #parse} reads. */
sealed interface Event {

  /** The step's error settings, which users change between runs. "none" is no limit. */
  record Errors(String policy, String max, boolean recycle) implements Event {
    static final Errors DEFAULT = new Errors("load_and_warn", "none", false);

    @Override
    public String toString() {
      return "errors " + policy + " " + max + (recycle ? " recycle" : "");
    }
  }

  record Run(List<Row> rows) implements Event {
    @Override
    public String toString() {
      return "run" + rows.stream().map(row -> " " + row).collect(Collectors.joining());
    }
  }

  record Replay() implements Event {
    @Override
    public String toString() {
      return "replay";
    }
  }

  /** Edits the open row at a position, counted round the stack so that any position will do. */
  record Fix(int position, String column, String value) implements Event {
    @Override
    public String toString() {
      return "fix " + position + " " + column + "=" + value;
    }
  }

  record Discard(int position) implements Event {
    @Override
    public String toString() {
      return "discard " + position;
    }
  }

  /** A parent row appears. */
  record Store(int id) implements Event {
    @Override
    public String toString() {
      return "store " + id;
    }
  }

  /** The lookup learns a name, for the runs from a day on. */
  record Name(String name, int id, int since) implements Event {
    static final List<Name> FIRST =
        List.of(new Name("1", 1, 1), new Name("2", 2, 1), new Name("3", 3, 1), new Name("4", 4, 2));

    @Override
    public String toString() {
      return "name " + name + " " + id + " " + since;
    }
  }

  /** The parameter's value for the runs that follow. */
  record Day(int day) implements Event {
    @Override
    public String toString() {
      return "day " + day;
    }
  }

  static Event parse(String line) {
    String[] words = line.strip().split(" +", -1);
    return switch (words[0]) {
      case "errors" -> new Errors(words[1], words[2], words.length > 3);
      case "run" -> new Run(Arrays.stream(words).skip(1).map(Row::parse).toList());
      case "replay" -> new Replay();
      case "fix" -> {
        String[] assignment = words[2].split("=", -1);
        yield new Fix(Integer.parseInt(words[1]), assignment[0], assignment[1]);
      }
      case "discard" -> new Discard(Integer.parseInt(words[1]));
      case "store" -> new Store(Integer.parseInt(words[1]));
      case "name" -> new Name(words[1], Integer.parseInt(words[2]), Integer.parseInt(words[3]));
      case "day" -> new Day(Integer.parseInt(words[1]));
      default -> throw new IllegalArgumentException("Not an event: " + line);
    };
  }
}
