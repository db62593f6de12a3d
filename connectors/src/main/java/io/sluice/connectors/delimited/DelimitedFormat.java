package io.sluice.connectors.delimited;

import io.sluice.connectors.text.TextLines;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.FileLimits;
import io.sluice.core.input.file.Header;
import io.sluice.core.input.file.Units;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.FileTable.Habit;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Text with a delimiter between fields, gzipped or not: any file that no other format reads. */
public final class DelimitedFormat implements FileFormat {
  private static final List<Character> USUAL_DELIMITERS = List.of(',', ';', '\t', '|');
  private static final List<String> NOT_TEXT = List.of(".xlsb", ".numbers");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("-?[\\d.\\h]{1,30},\\d{1,30}");

  @Override
  public Set<String> extensions() {
    return Set.of();
  }

  @Override
  public boolean readsAnyFile() {
    return true;
  }

  @Override
  public Set<String> options() {
    return Set.of("delimiter", "quote", "escape", "encoding", "header", "skip", "total_rows");
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    if (NOT_TEXT.stream().anyMatch(file.path().toLowerCase(Locale.ROOT)::endsWith)) {
      throw file.fault("Sluice does not read this kind of file. Save it as .xlsx or as CSV.");
    }
    Sample sample = Sample.read(file, options);
    Candidate chosen = choose(sample, options, expectedNames);
    List<Guess> guesses = new ArrayList<>();
    if (options.delimiter() == null && sample.announced() == null && chosen.names().size() > 1) {
      String padding = chosen.separator().padded() ? " and a space" : "";
      guesses.add(
          new Guess("delimiter", "the separator is '%s'%s".formatted(shown(chosen), padding)));
    }
    Layout layout = layout(sample, chosen, options, guesses);
    char delimiter = layout.separator().delimiter();
    boolean quotesInDoubt = options.conventions().quote() == null;
    return FileTable.ofGrid(
        layout.names(),
        delimiter == ';' || delimiter == '\t' ? Habit.ANY_LANGUAGE : Habit.DECIMAL_POINT,
        guesses,
        () ->
            new DelimitedRecords(
                file, TextLines.open(file, options.encoding()), layout, quotesInDoubt));
  }

  private static Candidate choose(Sample sample, FileOptions options, Set<String> expected)
      throws IOException {
    List<Character> delimiters = delimiters(sample, options);
    List<Candidate> candidates = new ArrayList<>();
    for (char delimiter : delimiters) {
      candidates.add(Candidate.of(sample, Separator.of(delimiter, options), options, expected));
    }
    candidates.sort(Candidate.PLAUSIBILITY.reversed());
    Candidate best = candidates.get(0);
    if (candidates.size() > 1 && best.isTiedWith(candidates.get(1), options)) {
      throw sample
          .file()
          .fault(
              "both '%s' and '%s' could separate its fields. Set `delimiter` on the source."
                  .formatted(shown(best), shown(candidates.get(1))));
    }
    Sample.Row header = best.header();

    if (best.names().size() == 1 && options.delimiter() == null && sample.announced() == null) {
      // Nothing shows the delimiter of one column, and a list of 7,25 is not a list of pairs.
      boolean commas = ",".equals(options.decimal()) || hasDecimalCommas(sample);
      return Candidate.of(sample, Separator.of(commas ? ';' : ',', options), options, expected);
    }
    if (header != null && sample.isPadded(best.separator(), header.cells().line())) {
      return Candidate.of(sample, best.separator().withPadding(), options, expected);
    }
    return best;
  }

  private static List<Character> delimiters(Sample sample, FileOptions options) {
    String given = options.delimiter();
    if (given != null) {
      if (given.length() != 1 || "\"\r\n".contains(given)) {
        throw SluiceException.invalid(
            "`delimiter` must be one character, and not a quote or a line end.");
      }
      return List.of(given.charAt(0));
    }
    if (sample.announced() != null) {
      return List.of(sample.announced());
    }
    return USUAL_DELIMITERS.stream()
        .filter(delimiter -> delimiter == ',' || sample.text().indexOf(delimiter) >= 0)
        .toList();
  }

  private static boolean hasDecimalCommas(Sample sample) {
    long numbers = sample.text().lines().filter(DECIMAL_COMMA.asMatchPredicate()).count();
    return numbers * 2 >= sample.text().lines().filter(line -> !line.isBlank()).count();
  }

  private static String shown(Candidate candidate) {
    char delimiter = candidate.separator().delimiter();
    return delimiter == '\t' ? "\\t" : String.valueOf(delimiter);
  }

  private static Layout layout(
      Sample sample, Candidate chosen, FileOptions options, List<Guess> guesses) {
    SourceFile file = sample.file();
    if (!options.header()) {
      return new Layout(chosen.separator(), sample.linesAbove(), chosen.names(), chosen.width());
    }
    Sample.Row header = chosen.header();
    // Above a line that cannot be read, what looks like the header may be only a title.
    if (sample.fault() != null && chosen.rows().isEmpty() && chosen.matches() == 0) {
      throw sample.fault();
    }
    if (header == null) {
      throw sample.text().indexOf('"') >= 0
          ? file.fault(sample.linesAbove() + 1, "a quote opens in the header and never closes.")
          : file.fault("the file is empty: it has not even a header.");
    }
    Header.Row cells = header.cells();
    if (cells.cells().stream().anyMatch(cell -> cell.indexOf(0) >= 0)) {
      throw file.fault(
          cells.line(),
          "this is not "
              + options.encoding().name()
              + " text. If it is text at all, set `encoding` on the source, such as UTF-16LE.");
    }
    if (header.broken()) {
      throw file.fault(
          cells.line(), "the header has broken quoting. Mend it, or set `delimiter` or `skip`.");
    }
    if (chosen.names().size() > FileLimits.COLUMNS) {
      throw FileLimits.tooManyColumns(file);
    }
    guesses.add(Guess.ofHeader(cells.line()));
    long linesAbove = header.lastLine();
    if (Units.lead(chosen.rows())) {
      linesAbove = chosen.rows().get(0).line();
      guesses.add(Guess.ofUnits(linesAbove));
    }
    return new Layout(chosen.separator(), linesAbove, chosen.names(), chosen.width());
  }
}
