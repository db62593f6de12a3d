package io.sluice.bpmn;

import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.OnFailure;
import io.sluice.core.mapping.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Draws steps side by side, between parallel gateways. A join waits for a token on each of its
 * flows, so no failure leaves its branch: it only names the steps that their gateways are to skip.
 */
final class Branches {
  private final Mapping mapping;
  private final Lanes lanes;
  private final int rowHeight;
  private final Map<Lanes.Place, Exit> exits = new HashMap<>();

  Branches(Mapping mapping) {
    this.mapping = mapping;
    lanes = new Lanes(mapping.order());
    rowHeight =
        mapping.steps().stream().anyMatch(step -> step.onFailure() == OnFailure.SUSPEND)
            ? 360
            : 240;
  }

  /** How far the lowest branch lies below the main line, with room for a lane beneath it. */
  int depth() {
    return lanes.lastRow() * rowHeight + 40;
  }

  void draw(Diagram diagram, Track main) {
    int column = 0;
    int left = 0;
    int right = 0;
    Track track = main;
    for (Lanes.Place place : lanes.places()) {
      if (place.column != column) {
        column = place.column;
        left = right;
      }
      if (!place.sources.isEmpty()) {
        track = new Track(diagram, heightOf(place.row()), left, flow(place.sources.get(0), place));
        if (place.step == null) {
          Node join = track.parallel(place.id);
          place.sources.stream()
              .skip(1)
              .forEach(source -> diagram.connect(flow(source, place), join));
        } else {
          step(diagram, track, mapping.step(place.step));
        }
      }
      if (place.targets.size() > 1) {
        track.parallel(place.id + ".fork");
      }
      exits.put(place, track.open());
      right = Math.max(right, track.last().box().right().x());
    }
    main.goOnFrom(track.last());
  }

  private void step(Diagram diagram, Track track, Step step) {
    String name = Feel.string(step.name());
    String allowed = "not(list contains(%s, %s))".formatted(Variables.STEPS_SKIPPED, name);
    String forced = "list contains(%s, %s)".formatted(Variables.STEPS_FORCED, name);
    Condition when = step.when() == null ? null : new Condition(mapping, step, step.when());
    StepDrawing drawn =
        new StepDrawing(
            diagram,
            track,
            step,
            when == null
                ? allowed
                : "%s and (%s or %s)".formatted(allowed, forced, when.entersStep()),
            when == null ? null : "not(%s) and %s".formatted(forced, when.isUndecided()));
    List<String> followers = mapping.order().followers(step.name());
    boolean retries = step.onFailure() == OnFailure.SUSPEND;
    if (step.onFailure() != OnFailure.CONTINUE && !followers.isEmpty()) {
      String more =
          followers.stream()
              .map(Feel::string)
              .collect(Collectors.joining(", ", "union(" + Variables.STEPS_SKIPPED + ", [", "])"));
      drawn
          .failed()
          .output(
              Variables.STEPS_SKIPPED,
              retries
                  ? "if mode = \"dry_run\" then %s else %s".formatted(more, Variables.STEPS_SKIPPED)
                  : more);
    }
    List<Exit> bypasses = new ArrayList<>(drawn.skips());
    bypasses.add(
        drawn.failure(track.lane(retries ? StepDrawing.BELOW_RETRIES : Track.FAILURE_LANE)));
    track.join("step." + step.name() + ".ended", bypasses);
  }

  private Exit flow(Lanes.Place source, Lanes.Place target) {
    Exit exit = Objects.requireNonNull(exits.get(source));
    int row = lanes.rowOf(source, target);
    return row == source.row() ? exit : Exit.toLane(exit.source(), heightOf(row));
  }

  private int heightOf(int row) {
    return Track.LINE + row * rowHeight;
  }
}
