package io.sluice.connectors.delimited;

import io.sluice.core.input.file.Header;
import io.sluice.spi.source.FileOptions;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The sample as one separator splits it.
 *
 * @param header null in a file without one, and where no row could be read
 * @param matches how many of the expected names the header has
 */
record Candidate(
    Separator separator,
    Sample.@Nullable Row header,
    List<String> names,
    List<Header.Row> rows,
    int matches) {

  /** The more plausible is the greater. */
  static final Comparator<Candidate> PLAUSIBILITY =
      Comparator.comparingInt(Candidate::matches)
          .thenComparing(candidate -> candidate.names.size() > 1)
          .thenComparingLong(Candidate::percentFitting)
          .thenComparingInt(candidate -> candidate.names.size());

  static Candidate of(Sample sample, Separator separator, FileOptions options, Set<String> expected)
      throws IOException {
    List<Sample.Row> split = sample.split(separator);
    List<Header.Row> rows = split.stream().map(Sample.Row::cells).toList();
    if (!options.header() || rows.isEmpty()) {
      return new Candidate(
          separator, null, Header.namesWithout(options.names(), usualWidth(rows, 0)), rows, 0);
    }
    int position = Header.find(rows, expected);
    Header.Row header = rows.get(position);
    List<Header.Row> below = rows.subList(position + 1, rows.size());
    return new Candidate(
        separator,
        split.get(position),
        Header.names(header.cells(), below),
        below,
        header.matches(expected));
  }

  /** The fields of a sound row. */
  int width() {
    int usual = usualWidth(rows, names.size());
    boolean headerEndsInDelimiter =
        header != null && usual < names.size() && usual >= header.cells().span();
    boolean rowsEndInDelimiter =
        usual > names.size()
            && rows.stream().filter(row -> row.span() <= names.size()).count() * 2
                > Math.max(rows.size(), 2);
    return headerEndsInDelimiter || rowsEndInDelimiter ? usual : names.size();
  }

  /** The number of fields that most rows have; on a tie, the preferred one. */
  private static int usualWidth(List<Header.Row> rows, int preferred) {
    Map<Integer, Long> counts =
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.cells().size(), TreeMap::new, Collectors.counting()));
    int usual = preferred;
    for (Map.Entry<Integer, Long> count : counts.entrySet()) {
      if (count.getValue() > counts.getOrDefault(usual, 0L)) {
        usual = count.getKey();
      }
    }
    return usual;
  }

  private long percentFitting() {
    int width = width();
    long fitting = rows.stream().filter(row -> row.cells().size() == width).count();
    return rows.isEmpty() ? 0 : fitting * 100 / rows.size();
  }

  /** Whether another delimiter explains the sample just as well, but gives other values. */
  boolean isTiedWith(Candidate other, FileOptions options) {
    if (!options.header() && options.names().isEmpty()) {
      // Nothing says how many fields are right, and 1,5;2,5 has more of them the wrong way.
      return other.names.size() > 1 && other.percentFitting() == percentFitting();
    }
    return PLAUSIBILITY.compare(this, other) == 0
        && names.size() > 1
        && (header != null || percentFitting() > 0);
  }
}
