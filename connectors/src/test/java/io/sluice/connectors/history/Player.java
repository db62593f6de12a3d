package io.sluice.connectors.history;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plays a history on the model and the product side by side, and compares after every event. */
final class Player {
  private final Product product;
  private final History history;
  private final Rules rules;
  private final Model model;
  private final Map<Integer, Long> productIds = new HashMap<>();
  private Event.Errors errors = Event.Errors.DEFAULT;
  private int day = 1;

  /**
   * How far a history went.
   *
   * @param events those that were compared
   * @param difference what the next event made different, if it did
   */
  record Result(int events, boolean unsettled, @Nullable String difference) {}

  private Player(Product product, History history) {
    this.product = product;
    this.history = history;
    this.rules = new Rules(history.options());
    this.model = new Model(rules);
  }

  static Result play(Product product, History history) {
    product.begin(history.options());
    return new Player(product, history).play();
  }

  private Result play() {
    int compared = 0;
    for (Event event : history.events()) {
      try {
        play(event);
      } catch (UnsettledException e) {
        return new Result(compared, true, null);
      } catch (AssertionError | RuntimeException e) {
        return new Result(compared, false, e.toString());
      }
      compared++;
    }
    return new Result(compared, false, null);
  }

  private void play(Event event) {
    if (event instanceof Event.Errors changed) {
      errors = changed;
    } else if (event instanceof Event.Store store) {
      rules.stores().add(store.id());
      product.addStore(store.id());
    } else if (event instanceof Event.Name name) {
      rules.add(name);
      product.add(name);
    } else if (event instanceof Event.Day next) {
      day = next.day();
    } else if (event instanceof Event.Run run) {
      // The product goes first, so that it also meets the runs that the rules leave open.
      compare(product.run(run.rows(), day, errors), model.run(run.rows(), day, errors));
    } else if (event instanceof Event.Replay) {
      compare(product.replay(errors), model.replay(errors));
    } else if (event instanceof Event.Fix fix) {
      openRow(fix.position()).ifPresent(row -> fix(row, fix));
    } else if (event instanceof Event.Discard discard) {
      openRow(discard.position()).ifPresent(this::discard);
    }
  }

  private void fix(OpenRow row, Event.Fix fix) {
    Row fixed = row.values().with(fix.column(), fix.value());
    if (!fixed.equals(row.values())) {
      model.fix(row, fixed);
      product.fix(productId(row), fix.column(), fix.value());
      compareStacks();
    }
  }

  private void discard(OpenRow row) {
    model.discard(row);
    product.discard(productId(row));
    compareStacks();
  }

  private Optional<OpenRow> openRow(int position) {
    List<OpenRow> open = model.open();
    return open.isEmpty() ? Optional.empty() : Optional.of(open.get(position % open.size()));
  }

  private void compare(Ending actual, Ending expected) {
    compareStacks();
    require("target", sorted(model.target()), sorted(product.target()));
    if (!expected.allows(actual)) {
      throw difference("step", expected, actual);
    }
  }

  /** The rules do not say which number a row gets, only that it keeps it, and how they rise. */
  private void compareStacks() {
    Map<Long, String> actual = product.open();
    require("open rows", sorted(model.open()), sorted(actual.values()));
    Map<Long, String> expected = new LinkedHashMap<>();
    for (OpenRow row : model.open()) {
      actual.keySet().stream()
          .filter(id -> !productIds.containsValue(id) && row.toString().equals(actual.get(id)))
          .findFirst()
          .ifPresent(id -> productIds.putIfAbsent(row.id(), id));
      expected.put(productId(row), row.toString());
    }
    require("ids", expected, actual);
    // A table has no order of its own, not even among rows that tie in order_by.
    if (!history.options().contains(Option.TABLE_SOURCE)) {
      require("order", List.copyOf(expected.entrySet()), List.copyOf(actual.entrySet()));
    }
  }

  private long productId(OpenRow row) {
    return productIds.getOrDefault(row.id(), -1L);
  }

  private static List<String> sorted(Collection<?> rows) {
    return rows.stream().map(Object::toString).sorted().toList();
  }

  private static void require(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw difference(what, expected, actual);
    }
  }

  private static AssertionError difference(String what, Object expected, Object actual) {
    return new AssertionError("%s\n  model:   %s\n  product: %s".formatted(what, expected, actual));
  }
}
