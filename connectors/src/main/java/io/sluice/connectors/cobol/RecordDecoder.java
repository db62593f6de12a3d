package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.Part.Field;
import io.sluice.core.input.values.BadNumber;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes records apart into rows. Not thread-safe. */
final class RecordDecoder {
  private final Layout layout;
  private final Storage storage;
  private final RecordBytes record;
  private final NumberDecoder numbers;
  private final int[] depthOfColumn;
  private final List<Entry> rows = new ArrayList<>();

  /** How many overlays lie around the part being read. */
  private int overlays;

  /** The first fault in the view being read, which may be just the wrong one for this record. */
  private @Nullable String faultOfView;

  /** A record, or an entry of a table that gives rows. */
  static final class Entry {
    private final @Nullable Entry outer;
    private final int depth;
    private final @Nullable String[] values;
    private @Nullable String fault;

    private Entry(@Nullable Entry outer, int columns) {
      this.outer = outer;
      this.depth = outer == null ? 0 : outer.depth + 1;
      this.values = new String[columns];
    }

    @Nullable String fault() {
      String around = outer == null ? null : outer.fault();
      return around == null ? fault : around;
    }

    private void reject(String why) {
      fault = fault == null ? why : fault;
    }
  }

  RecordDecoder(Layout layout, Storage storage, RecordBytes record) {
    this.layout = layout;
    this.storage = storage;
    this.record = record;
    this.numbers = new NumberDecoder(storage.page(), storage.floats() == Storage.Floats.IBM);
    this.depthOfColumn = layout.columns().stream().mapToInt(Layout.Column::depth).toArray();
  }

  /** The rows of the current record, until the next call. A bad record has one at least. */
  List<Entry> decode(long number) {
    rows.clear();
    Entry whole = new Entry(null, depthOfColumn.length);
    whole.values[Layout.RECORD_INDEX] = Long.toString(number);
    int end = read(layout.record(), 0, whole);
    // Unused entries at the end of a table hold whatever was there before.
    int limit = layout.shifts() ? end : layout.record().size();
    if (record.length() > limit && record.endOfText(limit, record.length()) > limit) {
      whole.reject(
          "the record has %d bytes, and the copybook describes %d".formatted(record.length(), end));
    }
    if (layout.depth() == 0 || (rows.isEmpty() && whole.fault != null)) {
      rows.add(whole);
    }
    return rows;
  }

  @Nullable String value(Entry row, int column) {
    Entry holder = row;
    while (holder.depth > depthOfColumn[column] && holder.outer != null) {
      holder = holder.outer;
    }
    return holder.values[column];
  }

  /** Returns where the part ends. */
  private int read(Part part, int start, Entry entry) {
    if (part instanceof Field field) {
      readField(field, start, entry);
    } else if (part instanceof Part.Group group) {
      int offset = start;
      for (int i = 0; i < group.parts().size(); i++) {
        offset = read(group.parts().get(i), offset, entry);
      }
      return offset;
    } else if (part instanceof Part.Table table) {
      return readTable(table, start, entry);
    } else if (part instanceof Part.Overlay overlay) {
      return readViews(overlay, start, entry);
    }
    return start + part.size();
  }

  private void readField(Field field, int start, Entry entry) {
    int end = start + field.size();
    String value;
    if (field.picture().kind() == Picture.Kind.NATIONAL) {
      value = record.isUnset(start, end) ? "" : record.nationalText(start, end);
    } else if (!field.isNumber()) {
      value = record.isUnset(start, end) ? "" : record.text(start, record.endOfText(start, end));
    } else if (end > record.length() && !isTrimmedFromLine(field)) {
      fail(entry, field, start, "lies beyond the record's " + record.length() + " bytes");
      return;
    } else {
      value = mayBeUnset(field) && record.isUnset(start, end) ? "" : number(field, start);
    }
    if (value == null) {
      fail(entry, field, start, "is " + record.hex(start, end) + ", which is not " + kind(field));
    } else if (!value.isEmpty()) {
      entry.values[field.column()] = field.justified() ? value.stripLeading() : value;
    }
  }

  private @Nullable String number(Field field, int start) {
    return numbers.decode(field, record.bytes(), start);
  }

  private boolean isTrimmedFromLine(Field field) {
    return storage.records() == Storage.Records.LINES && field.usage() == Usage.DISPLAY;
  }

  /** In other numbers, those bytes are a value like any other. */
  private static boolean mayBeUnset(Field field) {
    return field.usage() == Usage.DISPLAY || field.usage() == Usage.PACKED;
  }

  private static String kind(Field field) {
    return !field.isNumber()
        ? "text"
        : switch (field.usage()) {
          case PACKED, UNSIGNED_PACKED -> "a packed decimal";
          case FLOAT, DOUBLE -> "a float";
          default -> "a number of its picture";
        };
  }

  /**
   * The fault stands in for the value, so that the row cannot load as a number by accident: not
   * after a fix of something else, nor when a step takes a view that is wrong for the record.
   */
  private void fail(Entry entry, Field field, int start, String problem) {
    String fault = field.name() + " at offset " + start + " " + problem;
    if (field.isNumber()) {
      entry.values[field.column()] = BadNumber.MARK + fault;
    }
    report(entry, fault);
  }

  private void report(Entry entry, String fault) {
    if (overlays == 0) {
      entry.reject(fault);
    } else if (faultOfView == null) {
      faultOfView = fault;
    }
  }

  /** Only bytes that fit none of the views are bad. */
  private int readViews(Part.Overlay overlay, int start, Entry entry) {
    String earlier = faultOfView;
    List<String> faults = new ArrayList<>();
    int end = start;
    overlays++;
    for (Part view : overlay.views()) {
      faultOfView = null;
      end = Math.max(end, read(view, start, entry));
      if (faultOfView != null) {
        faults.add(faultOfView);
      }
    }
    overlays--;
    faultOfView = earlier;
    if (faults.size() == overlay.views().size()) {
      report(entry, String.join(", and ", faults));
    }
    return end;
  }

  private int readTable(Part.Table table, int start, Entry entry) {
    int count = count(table, entry);
    int offset = start;
    for (int i = 0; i < count; i++) {
      if (table.givesRows()) {
        offset = readRow(table, i, offset, entry);
      } else {
        offset = read(table.entries().get(i), offset, entry);
      }
    }
    return storage.occurs() == Storage.Occurs.RESERVED ? start + table.size() : offset;
  }

  private int readRow(Part.Table table, int index, int start, Entry outer) {
    Entry entry = new Entry(outer, depthOfColumn.length);
    entry.values[table.numberColumn()] = Integer.toString(index + 1);
    int before = rows.size();
    Part part = table.entries().get(index);
    int end = read(part, start, entry);
    if (table.counter() != null && start >= record.length() && overlays == 0) {
      entry.reject("the record ends before entry %d of %s".formatted(index + 1, table.name()));
    }
    boolean unused = table.counter() == null && entry.fault == null && record.isUnset(start, end);
    if (unused) {
      rows.subList(before, rows.size()).clear();
    } else if (entry.depth == layout.depth() || (rows.size() == before && entry.fault != null)) {
      rows.add(entry);
    }
    return end;
  }

  private int count(Part.Table table, Entry entry) {
    Field counter = table.counter();
    int most = table.entries().size();
    if (counter == null) {
      return most;
    }
    String text = value(entry, counter.column());
    if (text == null && overlays > 0) {
      return 0;
    }
    Long count = text == null ? null : wholeNumber(text);
    if (count != null && count >= 0 && count <= most) {
      return count.intValue();
    }
    String fault =
        "%s is %s, but %s has room for 0 to %d entries"
            .formatted(counter.name(), text == null ? "blank" : text, table.name(), most);
    if (table.givesRows()) {
      // Whichever view is the right one, rows must not vanish.
      entry.reject(fault);
    }
    report(entry, fault);
    return 0;
  }

  private static @Nullable Long wholeNumber(String text) {
    try {
      return Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
