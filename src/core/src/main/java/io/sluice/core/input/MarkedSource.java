package io.sluice.core.input;

import io.sluice.spi.source.RowSource;
import io.sluice.spi.yaml.Section;
import java.util.stream.Stream;

/**
 * One of Sluice's own sources whose position is a watermark, and follows the rules of one: it
 * belongs to a target and to parameter values, and a rejected row does not move it.
 */
public interface MarkedSource extends RowSource {
  /** Where a row stood. */
  record Place(String file, long line) {}

  /** The position that is to be stored, given what the read returned and the rejected rows. */
  String settle(Section options, String read, Stream<Place> rejected);
}
