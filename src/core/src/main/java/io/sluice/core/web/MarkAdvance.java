package io.sluice.core.web;

import io.sluice.core.web.WebWatermark.Met;
import io.sluice.core.web.WebWatermark.Options;
import io.sluice.core.web.WebWatermark.Position;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a read has found, while it is open which of its rows load. The mark then rises to the
 * highest of those, since a wrong value in a rejected row would hide all later ones.
 *
 * @param base the position without the {@code risers}
 * @param risers the new rows that may move the mark, the lowest first
 * @param highestForgotten the rank up to which rows were too many to remember
 */
record MarkAdvance(Position base, List<Riser> risers, @Nullable BigDecimal highestForgotten) {
  /** A new row, with the hashes of its values and of its place. */
  record Riser(Mark value, long hash, long place) {}

  Position settle(Options options, Stream<Long> placesOfRejected) {
    Set<Long> places = risers.stream().map(Riser::place).collect(Collectors.toSet());
    Set<Long> badPlaces = placesOfRejected.filter(places::contains).collect(Collectors.toSet());
    Set<Long> rejected = new HashSet<>(base.rejected());
    Mark mark = base.mark();
    for (Riser riser : risers) {
      boolean isBad = badPlaces.contains(riser.place());
      if (isBad) {
        rejected.add(riser.hash());
      }
      // The mark must pass the rows that are forgotten, or they would be read again.
      boolean isTooLow = highestForgotten != null && !options.passes(mark, highestForgotten);
      if ((!isBad || isTooLow) && riser.value().exceeds(mark)) {
        mark = riser.value();
      }
    }
    Mark reached = mark;
    List<Met> met =
        Stream.concat(
                base.met().stream(),
                risers.stream().map(riser -> new Met(riser.value().rank(), riser.hash())))
            .filter(row -> row.rank() == null || !options.passes(reached, row.rank()))
            .toList();
    return new Position(
        reached, met, met.stream().map(Met::hash).filter(rejected::contains).toList());
  }
}
