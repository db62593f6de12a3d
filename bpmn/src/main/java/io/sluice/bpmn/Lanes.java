package io.sluice.bpmn;

import io.sluice.core.mapping.StepOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives steps side by side their columns and rows. Each flow keeps a row to itself for as long as
 * it runs, so none passes through a shape, and flows cross only where the branches do not nest.
 */
final class Lanes {
  private final List<Place> places = new ArrayList<>();
  private final List<Lane> lanes = new ArrayList<>();
  private final Map<Flow, Lane> laneOf = new HashMap<>();

  /** The start, a step, or the join of several steps. */
  static final class Place {
    final String id;
    final @Nullable String step;
    final List<Place> sources;
    final List<Place> targets = new ArrayList<>();

    /** Odd for a join, which stands before the steps of the next level. */
    private final int level;

    int column;
    private Lane lane = new Lane(0);

    private Place(String id, @Nullable String step, List<Place> sources) {
      this.id = id;
      this.step = step;
      this.sources = sources;
      int before = sources.stream().mapToInt(source -> source.level).max().orElse(-1);
      level = step == null ? before + 1 : before + 2 - before % 2;
      sources.forEach(source -> source.targets.add(this));
    }

    int row() {
      return lane.row;
    }
  }

  private record Flow(Place source, Place target) {}

  private static final class Lane {
    final int first;
    int last;
    int row;

    Lane(int first) {
      this.first = first;
      this.last = first;
    }
  }

  Lanes(StepOrder order) {
    Map<List<String>, Place> after = new HashMap<>();
    after.put(List.of(), add(new Place("steps", null, List.of())));
    for (String step : order.names()) {
      Place source = join("step." + step + ".join", order.directlyBefore(step), after);
      after.put(List.of(step), add(new Place("step." + step, step, List.of(source))));
    }
    join("steps.join", order.last(), after);
    places.sort(Comparator.comparingInt(place -> place.level));
    for (int i = 1; i < places.size(); i++) {
      Place before = places.get(i - 1);
      Place place = places.get(i);
      place.column = before.column + (place.step != null && place.level == before.level ? 0 : 1);
    }
    lanes.add(places.get(0).lane);
    places.forEach(this::giveLanes);
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get(i);
      lane.row =
          lanes.stream()
              .limit(i)
              .filter(above -> above.first <= lane.last && lane.first <= above.last)
              .mapToInt(above -> above.row + 1)
              .max()
              .orElse(0);
    }
  }

  /** From left to right. The first and the last are in row 0. */
  List<Place> places() {
    return places;
  }

  int rowOf(Place source, Place target) {
    return laneOf(source, target).row;
  }

  int lastRow() {
    return lanes.stream().mapToInt(lane -> lane.row).max().orElseThrow();
  }

  /** Steps that come after the same ones share a join. */
  private Place join(String id, List<String> steps, Map<List<String>, Place> after) {
    if (!after.containsKey(steps)) {
      after.put(
          steps,
          add(
              new Place(
                  id,
                  null,
                  steps.stream()
                      .map(step -> Objects.requireNonNull(after.get(List.of(step))))
                      .toList())));
    }
    return Objects.requireNonNull(after.get(steps));
  }

  private Place add(Place place) {
    places.add(place);
    return place;
  }

  /** A place takes the highest lane that reaches it, and opens new ones just below that. */
  private void giveLanes(Place place) {
    place.lane =
        place.sources.stream()
            .map(source -> laneOf(source, place))
            .min(Comparator.comparingInt(lanes::indexOf))
            .orElse(place.lane);
    int position = lanes.indexOf(place.lane);
    for (int i = 0; i < place.targets.size(); i++) {
      if (i > 0) {
        lanes.add(position + i, new Lane(place.column));
      }
      Lane lane = lanes.get(position + i);
      lane.last = place.targets.get(i).column;
      laneOf.put(new Flow(place, place.targets.get(i)), lane);
    }
  }

  private Lane laneOf(Place source, Place target) {
    return Objects.requireNonNull(laneOf.get(new Flow(source, target)));
  }
}
