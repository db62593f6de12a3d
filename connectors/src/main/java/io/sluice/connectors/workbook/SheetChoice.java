package io.sluice.connectors.workbook;

import io.sluice.connectors.workbook.Book.Sheet;
import io.sluice.core.input.file.Header;
import io.sluice.core.input.values.InputNames;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.Guess;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the sheets that a source means, and stops where rows would be left behind unseen. */
final class SheetChoice {
  private final OpenBook book;
  private final SourceFile file;
  private final List<Sheet> sheets;
  private final FileOptions options;
  private final Set<String> expected;
  private final List<Guess> guesses = new ArrayList<>();

  SheetChoice(OpenBook book, FileOptions options, Set<String> expected) {
    this.book = book;
    this.file = book.book().file();
    this.sheets = book.book().sheets();
    this.options = options;
    this.expected = expected;
  }

  /** No sheet's name can hold a star. */
  static boolean isPattern(FileOptions options) {
    return options.sheet() != null && options.sheet().contains("*");
  }

  List<Guess> guesses() {
    return guesses;
  }

  /** One sheet, or under a pattern one at least. */
  List<SheetTop> choose() throws IOException {
    String name = options.sheet();
    if (name != null && isPattern(options)) {
      return matching(name);
    }
    SheetTop top = name == null ? first() : named(name);
    if (top.isEmpty() && options.header()) {
      throw file.fault(
          "the sheet '%s' is empty. Set `sheet` to one of: %s."
              .formatted(top.sheet().name(), listed()));
    }
    return List.of(top);
  }

  private SheetTop named(String name) throws IOException {
    return top(
        InputNames.findAsSpelled(sheets, Sheet::name, name)
            .orElseThrow(
                () ->
                    file.fault(
                        "there is no sheet '%s'. Set `sheet` to one of: %s."
                            .formatted(name, listed()))));
  }

  private SheetTop first() throws IOException {
    SheetTop first =
        top(
            sheets.stream()
                .filter(Sheet::visible)
                .findFirst()
                .orElseThrow(
                    () -> file.fault("the workbook shows no sheet. Name one with `sheet`.")));
    for (Sheet sheet : sheets) {
      if (!sheet.equals(first.sheet()) && (sheet.visible() || first.matches() == 0)) {
        refuseRival(first, top(sheet));
      }
    }
    if (sheets.size() > 1) {
      guesses.add(new Guess("sheet", "the sheet is '%s'".formatted(first.sheet().name())));
    }
    return first;
  }

  private void refuseRival(SheetTop first, SheetTop other) {
    String name = first.sheet().name();
    if (other.sheet().visible() && continues(first, other)) {
      throw file.fault(
          "the sheets '%s' and '%s' have the same %s. Set `sheet` to one of them, or to \"*\" to read all."
              .formatted(
                  name, other.sheet().name(), options.header() ? "header" : "number of columns"));
    }
    // A cover or a summary must not be loaded in place of the data.
    if (other.matches() > first.matches()) {
      throw file.fault(
          "the first sheet, '%s', has %s of the mapping's columns, but '%s' has %d. Set `sheet`."
              .formatted(
                  name,
                  first.matches() == 0 ? "none" : first.matches(),
                  other.sheet().name(),
                  other.matches()));
    }
  }

  /** Whether the other sheet has more rows of the same table, give or take a column. */
  private boolean continues(SheetTop first, SheetTop other) {
    if (other.isEmpty()) {
      return false;
    }
    if (!options.header()) {
      return other.width() == Header.namesWithout(options.names(), first.width()).size();
    }
    if (first.isEmpty() || other.belowHeader().isEmpty()) {
      return false;
    }
    int shared = first.sharedWith(other);
    int wider = Math.max(first.header().filled(), other.header().filled());
    int narrower = Math.min(first.header().filled(), other.header().filled());
    return shared == narrower ? shared * 3 >= wider * 2 : shared * 4 >= wider * 3;
  }

  private List<SheetTop> matching(String pattern) throws IOException {
    Pattern names =
        Pattern.compile(
            Stream.of(pattern.split("\\*", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*")),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    List<SheetTop> tops = new ArrayList<>();
    for (Sheet sheet : sheets) {
      if (!names.matcher(sheet.name()).matches()) {
        continue;
      }
      if (sheet.visible()) {
        tops.add(top(sheet));
      } else {
        passOver(sheet, "is hidden");
      }
    }
    tops.removeIf(SheetTop::isEmpty);
    if (tops.isEmpty()) {
      throw file.fault(
          "no visible sheet that matches '%s' holds anything. The sheets: %s."
              .formatted(pattern, listed()));
    }
    SheetTop model =
        Collections.max(
            tops,
            Comparator.comparingInt(SheetTop::matches)
                .thenComparingInt(top -> top.header().filled())
                .thenComparingInt(top -> top.rows().size()));
    return options.header() ? tops.stream().filter(top -> belongs(top, model)).toList() : tops;
  }

  /** Whether a sheet is part of the model's table. If that is in doubt, it is a fault. */
  private boolean belongs(SheetTop top, SheetTop model) {
    int shared = top.sharedWith(model);
    if (top.equals(model) || shared * 2 > model.header().filled()) {
      return true;
    }
    boolean mayLackHeader =
        top.width() == model.width()
            && (top.width() > 1
                || top.header().cells().get(0).chars().noneMatch(Character::isLetter));
    if (shared > 0 || mayLackHeader) {
      throw file.fault(
          "the sheet '%s' has another header than '%s'. Give it the same, hide it, or narrow `sheet` to a pattern such as \"2024*\"."
              .formatted(top.sheet().name(), model.sheet().name()));
    }
    passOver(top.sheet(), "has none of the columns");
    return false;
  }

  private void passOver(Sheet sheet, String why) {
    guesses.add(
        new Guess("sheet", "the sheet '%s' %s, and is not read".formatted(sheet.name(), why)));
  }

  private SheetTop top(Sheet sheet) throws IOException {
    return SheetTop.read(book, sheet, options, expected);
  }

  private String listed() {
    return sheets.stream().map(Sheet::name).collect(Collectors.joining(", "));
  }
}
