package io.sluice.core.input.file;

import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.input.values.DateEvidence;
import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.core.input.values.NumberEvidence;
import io.sluice.core.input.values.NumberEvidence.Fractions;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.Values;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileRecords;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;

/** Settles the spellings of a file's columns, in a pass of its own over all their values. */
final class SpellingSurvey {
  private final MatchedFile file;
  private final Source.File options;
  private final Map<Integer, NumberEvidence> numbers = new TreeMap<>();
  private final Map<Integer, DateEvidence> dates = new TreeMap<>();

  private SpellingSurvey(MatchedFile file, Source.File options, List<Reading> readings) {
    this.file = file;
    this.options = options;
    for (Reading reading : readings) {
      int field = file.field(reading.column());
      if (field < 0 || !isOpen(reading, options)) {
        continue;
      }
      String name = file.table().names().get(field);
      if (reading.type().kind().hasDate()) {
        dates.put(field, new DateEvidence(file.file(), name));
      } else {
        Fractions fractions =
            readings.stream()
                .filter(
                    other -> other.column() == reading.column() && other.type().kind().isNumber())
                .map(other -> Fractions.of(other.type()))
                .min(Comparator.naturalOrder())
                .orElse(Fractions.KEPT);
        numbers.put(field, new NumberEvidence(file.file(), file.table().habit(), name, fractions));
      }
    }
  }

  static FileSpellings of(MatchedFile file, Source.File options, List<Reading> readings) {
    SpellingSurvey survey = new SpellingSurvey(file, options, readings);
    if (!survey.numbers.isEmpty() || !survey.dates.isEmpty()) {
      survey.gather();
    }
    return survey.settle();
  }

  /** Whether the reading depends on a spelling that the mapping leaves open. */
  static boolean isOpen(Reading reading, Source.File options) {
    Kind kind = reading.type().kind();
    return (kind.isNumber() && options.decimal() == null)
        || (kind.hasDate() && options.dateFormat() == null);
  }

  private void gather() {
    try (FileRecords records = file.table().opener().open()) {
      while (records.next()) {
        if (records.malformed() == null) {
          numbers.forEach((field, evidence) -> offer(records, field, evidence::add));
          dates.forEach((field, evidence) -> offer(records, field, evidence::add));
        }
      }
    } catch (IOException e) {
      throw file.file().unreadable(e);
    }
  }

  private void offer(FileRecords records, int field, ObjLongConsumer<String> evidence) {
    String text = records.value(field);
    if (text != null && !records.isTyped(field) && !options.nullText().contains(text)) {
      evidence.accept(Values.trim(text), records.line());
    }
  }

  private FileSpellings settle() {
    Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);
    for (NumberEvidence evidence : numbers.values()) {
      DecimalMark mark = evidence.shown();
      if (mark != null) {
        shown.add(mark);
      }
    }
    FileSpellings spellings = FileSpellings.declared(options);
    for (Map.Entry<Integer, NumberEvidence> column : numbers.entrySet()) {
      spellings = spellings.withMark(file.key(column.getKey()), column.getValue().settle(shown));
    }
    for (Map.Entry<Integer, DateEvidence> column : dates.entrySet()) {
      spellings = spellings.withOrder(file.key(column.getKey()), column.getValue().settle());
    }
    return spellings;
  }
}
