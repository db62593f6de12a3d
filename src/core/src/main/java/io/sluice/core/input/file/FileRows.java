package io.sluice.core.input.file;

import io.sluice.core.database.SqlType;
import io.sluice.core.input.SpellingsSettledException;
import io.sluice.core.input.TextRows;
import io.sluice.core.input.values.ColumnSpelling;
import io.sluice.core.input.values.DateEvidence;
import io.sluice.core.input.values.DecimalMark;
import io.sluice.core.input.values.FileSpellings;
import io.sluice.core.input.values.JsonStrings;
import io.sluice.core.input.values.NumberEvidence;
import io.sluice.core.input.values.Reading;
import io.sluice.core.input.values.StorableText;
import io.sluice.core.input.values.Values;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.Source;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.FileTable.Habit;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and converts the files of a source. A file is taken to have the standard spellings until a
 * value raises doubt; only then is it surveyed.
 */
final class FileRows implements TextRows {
  private final List<MatchedFile> files;
  private final Source.File options;
  private final List<String> conditions;
  private final List<Reading> readings;
  private final Map<MatchedFile, FileSpellings> settled;
  private final @Nullable String[] arrived;
  private final @Nullable String[] converted;

  private final FileNotes notes;

  private int nextFile;

  /** The records in the earlier parts of the current file, such as its sheets. */
  private long inEarlierParts;

  private @Nullable OpenFile current;
  private @Nullable String malformed;

  /**
   * Opens no file yet.
   *
   * @param settled the spellings of the files surveyed so far, which outlive these rows
   */
  FileRows(
      List<MatchedFile> files,
      Source.File options,
      List<String> conditions,
      int columns,
      List<Reading> readings,
      Map<MatchedFile, FileSpellings> settled,
      FileNotes notes) {
    this.notes = notes;
    this.files = files;
    this.options = options;
    this.conditions = conditions;
    this.readings = readings;
    this.settled = settled;
    this.arrived = new String[columns];
    this.converted = new String[readings.size()];
  }

  void settleRemainingFiles() {
    files.subList(nextFile, files.size()).forEach(this::survey);
  }

  private FileSpellings survey(MatchedFile file) {
    return settled.computeIfAbsent(file, key -> SpellingSurvey.of(file, options, readings));
  }

  @Override
  public boolean next() {
    while (current == null || !current.next()) {
      inEarlierParts += current == null ? 0 : current.rows.met();
      close();
      if (nextFile == files.size()) {
        return false;
      }
      MatchedFile next = files.get(nextFile);
      if (nextFile > 0 && !files.get(nextFile - 1).whole().equals(next.whole())) {
        inEarlierParts = 0;
      }
      nextFile++;
      current = new OpenFile(next);
    }
    return true;
  }

  @Override
  public @Nullable String arrived(int column) {
    return arrived[column];
  }

  @Override
  public @Nullable String converted(int reading) {
    return converted[reading];
  }

  @Override
  public boolean lacks(int column) {
    return current != null && current.fields[column] < 0;
  }

  @Override
  public @Nullable String malformed() {
    return malformed;
  }

  @Override
  public @Nullable String file() {
    return current == null
        ? null
        : Objects.requireNonNullElse(current.records.origin(), current.file.file().path());
  }

  @Override
  public long line() {
    return current == null ? 0 : current.records.line();
  }

  @Override
  public @Nullable String spellings() {
    return current == null ? null : current.withStrings(current.spellingsOfRow());
  }

  @Override
  public List<Note> notes() {
    return notes.notes();
  }

  @Override
  public void close() {
    OpenFile closing = current;
    current = null;
    if (closing != null) {
      try {
        closing.rows.close();
      } catch (IOException e) {
        throw closing.file.file().unreadable(e);
      }
    }
  }

  /** The file being read. Its arrays spare the rows all look-ups. */
  private final class OpenFile {
    private final MatchedFile file;
    private final DataRows rows;
    private final FileRecords records;
    private final Habit habit;
    private final int[] fields = new int[arrived.length];
    private final boolean[] readAsNumber = new boolean[arrived.length];
    private final Reading[] wanted = readings.toArray(Reading[]::new);
    private final Reading[] asJson =
        readings.stream().filter(Reading::json).toArray(Reading[]::new);
    private final ColumnSpelling[] spellingOfReading = new ColumnSpelling[wanted.length];
    private final boolean[] isWhole = new boolean[wanted.length];
    private final boolean[] pointMayGroup = new boolean[wanted.length];
    private final boolean[] awaitsPoint = new boolean[wanted.length];
    private final Set<Integer> fieldsWithPoint = new HashSet<>();
    private final boolean hasNullText = !options.nullText().isEmpty();

    private FileSpellings spellings = FileSpellings.STANDARD;
    private @Nullable String stored;
    private boolean assumed;
    private boolean anyRowGiven;

    OpenFile(MatchedFile file) {
      this.file = file;
      this.habit = file.table().habit();
      for (int column = 0; column < fields.length; column++) {
        fields[column] = file.field(column);
      }
      for (int i = 0; i < wanted.length; i++) {
        SqlType type = wanted[i].type();
        readAsNumber[wanted[i].column()] |= type.kind().isNumber();
        isWhole[i] = type.kind() == SqlType.Kind.INTEGER;
        awaitsPoint[i] = type.kind().isNumber() && options.decimal() == null;
        pointMayGroup[i] = awaitsPoint[i] && NumberEvidence.pointMayGroup(habit, type);
      }
      assumed = !settled.containsKey(file);
      adopt(settled.getOrDefault(file, FileSpellings.declared(options)));
      try {
        this.rows = new DataRows(file, options, readings, conditions, notes);
        this.records = rows.records();
      } catch (IOException e) {
        throw file.file().unreadable(e);
      }
    }

    private void adopt(FileSpellings adopted) {
      spellings = adopted;
      stored = adopted.stored();
      for (int i = 0; i < wanted.length; i++) {
        int field = fields[wanted[i].column()];
        spellingOfReading[i] = field < 0 ? ColumnSpelling.STANDARD : adopted.of(file.key(field));
      }
    }

    boolean next() {
      try {
        if (!rows.next(file.file().loadedRows() - inEarlierParts)) {
          noteGuesses();
          return false;
        }
      } catch (IOException e) {
        throw file.file().unreadable(e);
      }
      String fault = records.malformed();
      malformed =
          fault == null
              ? null
              : (records.lacksLineEnd() ? CUT_OFF : "") + StorableText.shown(fault);
      for (int column = 0; column < fields.length; column++) {
        String text = fields[column] < 0 ? null : records.value(fields[column]);
        if (text != null && hasNullText && options.nullText().contains(text)) {
          text = null;
        }
        arrived[column] = text == null || fault == null ? text : StorableText.shown(text);
      }
      if (!convertRow()) {
        settle();
        convertRow();
      }
      anyRowGiven = true;
      return true;
    }

    /** Returns false if a value puts the assumed spellings in doubt. */
    private boolean convertRow() {
      for (int i = 0; i < wanted.length; i++) {
        Reading reading = wanted[i];
        String text = arrived[reading.column()];
        if (text == null || reading.refuses(text)) {
          converted[i] = null;
          continue;
        }
        if (reading.isNested()) {
          ColumnSpelling spelling = spellingOfReading[i];
          converted[i] =
              reading.convert(
                  text,
                  records.isString(fields[reading.column()]),
                  (value, type) -> Values.convert(value, type, spelling));
          continue;
        }
        boolean typed = records.isTyped(fields[reading.column()]);
        String value =
            Values.convert(
                text, reading.type(), typed ? ColumnSpelling.STANDARD : spellingOfReading[i]);
        converted[i] = value;
        // A whole number that has kept its length had no point.
        boolean plainWhole = isWhole[i] && value != null && value.length() == text.length();
        boolean hasPoint =
            !plainWhole && (pointMayGroup[i] || awaitsPoint[i]) && text.indexOf('.') >= 0;
        if (hasPoint && awaitsPoint[i] && value != null && !typed) {
          awaitsPoint[i] = false;
          fieldsWithPoint.add(fields[reading.column()]);
        }
        boolean suspect = value == null || (hasPoint && pointMayGroup[i]);
        if (assumed
            && suspect
            && !typed
            && malformed == null
            && raisesDoubt(reading, text, value)) {
          return false;
        }
      }
      return true;
    }

    @Nullable String withStrings(@Nullable String spellingsOfRow) {
      String all = spellingsOfRow;
      for (Reading reading : asJson) {
        int field = fields[reading.column()];
        if (field >= 0 && records.isString(field)) {
          all = JsonStrings.with(all, file.key(field));
        }
      }
      return all;
    }

    private boolean raisesDoubt(Reading reading, String text, @Nullable String value) {
      if (!SpellingSurvey.isOpen(reading, options)) {
        return false;
      }
      SqlType.Kind kind = reading.type().kind();
      return kind.isNumber()
          ? NumberEvidence.raisesDoubt(
              Values.trim(text), NumberEvidence.pointMayGroup(habit, reading.type()))
          : value == null && DateEvidence.raisesDoubt(Values.trim(text));
    }

    private void noteGuesses() {
      file.table().guesses().forEach(guess -> notes.guess(file.file(), guess));
      SpellingGuesses.of(file, spellings, fieldsWithPoint)
          .forEach(guess -> notes.guess(file.file(), guess));
    }

    private void settle() {
      FileSpellings surveyed = survey(file);
      if (anyRowGiven && !surveyed.equals(spellings)) {
        settleRemainingFiles();
        throw new SpellingsSettledException();
      }
      assumed = false;
      adopt(surveyed);
    }

    /**
     * The file's spellings, corrected for those values of the row that they would misread later: a
     * typed 1.234 among decimal commas, and a 1.234 in a column that nobody has yet read as a
     * number.
     */
    @Nullable String spellingsOfRow() {
      if (stored == null && habit == Habit.DECIMAL_POINT) {
        return null;
      }
      FileSpellings corrected = null;
      for (int column = 0; column < fields.length; column++) {
        String text = arrived[column];
        if (text == null || text.indexOf('.') < 0 || !DecimalMark.isAmbiguous(Values.trim(text))) {
          continue;
        }
        boolean typed = records.isTyped(fields[column]);
        if (typed || (!readAsNumber[column] && options.decimal() == null)) {
          corrected =
              (corrected == null ? spellings : corrected)
                  .withMark(
                      file.key(fields[column]),
                      typed ? DecimalMark.STANDARD : DecimalMark.UNSETTLED);
        }
      }
      return corrected == null ? stored : corrected.stored();
    }
  }
}
