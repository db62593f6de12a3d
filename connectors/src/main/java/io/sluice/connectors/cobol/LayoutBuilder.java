package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.Part.Field;
import io.sluice.core.input.file.FileLimits;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the sizes and columns of a copybook's entries. */
final class LayoutBuilder {
  /** All the rows of a record are in memory at once. */
  private static final long MOST_VALUES = 2_000_000;

  private final @Nullable Item rows;
  private final ColumnNames names = new ColumnNames();
  private final List<Layout.Column> columns = new ArrayList<>();
  private final List<Placed> fields = new ArrayList<>();
  private final Set<Usage> usages = EnumSet.noneOf(Usage.class);
  private int depth;
  private double rowsOfARecord = 1;
  private int widestBoundary = 1;
  private boolean varies;
  private boolean shifts;

  /** What an entry takes from its groups. */
  private record Around(List<String> path, String suffix, int depth, Usage usage, Item.Sign sign) {
    Around inside(Item item) {
      return new Around(
          Stream.concat(Stream.of(item.name()), path.stream()).toList(),
          suffix,
          depth,
          Objects.requireNonNullElse(item.usage(), usage),
          Objects.requireNonNullElse(item.sign(), sign));
    }
  }

  private record Placed(Field field, List<String> path) {}

  private LayoutBuilder(@Nullable Item rows) {
    this.rows = rows;
  }

  /**
   * Lays out a copybook.
   *
   * @param rows the table whose entries are the rows, if the records are not
   */
  static Layout of(Item copybook, @Nullable String rows) {
    LayoutBuilder builder = new LayoutBuilder(rows == null ? null : table(copybook, rows));
    Around outside = new Around(List.of(), "", 0, Usage.DISPLAY, Item.Sign.USUAL);
    builder.column(List.of("RECORD-INDEX"), outside, true);
    Part record = builder.group(copybook, outside, 0);
    if (builder.fields.isEmpty()) {
      throw new CopybookException("it describes no field but FILLER.");
    }
    if (builder.rowsOfARecord * builder.columns.size() > MOST_VALUES) {
      throw new CopybookException(
          "the rows of a record may have more than the limit of 2,000,000 values. Lower its OCCURS.");
    }
    List<String> names = builder.names.names();
    List<Layout.Column> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> builder.columns.get(i).named(names.get(i)))
            .toList();
    return new Layout(record, columns, builder.depth, builder.usages, builder.shifts);
  }

  private static Item table(Item copybook, String name) {
    List<Item> tables = all(copybook).filter(item -> item.occurs() != null).toList();
    List<Item> named =
        tables.stream()
            .filter(item -> ColumnNames.spelled(item.name()).equals(ColumnNames.spelled(name)))
            .toList();
    if (named.size() != 1) {
      throw new CopybookException(
          "`rows` must name one entry with OCCURS, and %s does not. Those are: %s."
              .formatted(
                  name,
                  tables.isEmpty()
                      ? "none"
                      : String.join(", ", tables.stream().map(Item::name).toList())));
    }
    return named.get(0);
  }

  private static Stream<Item> all(Item item) {
    return Stream.concat(Stream.of(item), item.children().stream().flatMap(LayoutBuilder::all));
  }

  private Part group(Item group, Around around, int start) {
    List<Part> parts = new ArrayList<>();
    List<Item> items = group.children();
    int offset = start;
    for (int i = 0; i < items.size(); ) {
      shifts |= varies;
      boolean variedBefore = varies;
      boolean variesHere = false;
      int slack = slack(items.get(i), around, offset);
      List<String> overlaid = new ArrayList<>();
      List<Part> views = new ArrayList<>();
      do {
        Item item = items.get(i++);
        if (item.redefines() != null && item.level() > 1 && !overlaid.contains(item.redefines())) {
          throw new CopybookException(
              item.line(),
              "%s redefines %s, which is not the entry before it."
                  .formatted(item.name(), item.redefines()));
        }
        overlaid.add(item.name());
        varies = variedBefore;
        views.add(repeated(item, around.inside(item), offset + slack));
        variesHere |= varies;
      } while (i < items.size() && (items.get(i).redefines() != null || items.get(i).level() == 1));
      varies = variesHere;
      int size = views.stream().mapToInt(Part::size).max().orElseThrow();
      if (slack > 0) {
        parts.add(new Part.Filler(slack));
      }
      parts.add(views.size() == 1 ? views.get(0) : new Part.Overlay(views, size));
      offset += slack + size;
      if (offset > Layout.MOST_BYTES) {
        throw Layout.tooLong(items.get(i - 1).line());
      }
    }
    return new Part.Group(parts, offset - start);
  }

  /** The bytes that SYNCHRONIZED leaves free before a field. */
  private int slack(Item item, Around around, int offset) {
    Usage usage = around.inside(item).usage();
    if (!item.aligned() || !item.children().isEmpty() || !usage.aligns()) {
      return 0;
    }
    int size = size(item, usage, Item.Sign.USUAL);
    int boundary = usage == Usage.DOUBLE ? size : Math.min(size, Integer.BYTES);
    widestBoundary = Math.max(widestBoundary, boundary);
    return Math.floorMod(-offset, boundary);
  }

  private Part repeated(Item item, Around around, int offset) {
    Item.Occurs occurs = item.occurs();
    if (occurs == null) {
      return single(item, around, offset);
    }
    Field counter = occurs.counter() == null ? null : counter(item, occurs.counter());
    boolean givesRows = rows != null && item.holds(rows);
    int level = around.depth() + (givesRows ? 1 : 0);
    depth = Math.max(depth, level);
    rowsOfARecord *= givesRows ? occurs.most() : 1;
    List<Part> entries = new ArrayList<>();
    int numberColumn = -1;
    int columnsBefore = columns.size();
    do {
      String suffix = givesRows ? around.suffix() : around.suffix() + "_" + (entries.size() + 1);
      Around inner = new Around(around.path(), suffix, level, around.usage(), around.sign());
      if (givesRows) {
        numberColumn = column(List.of(item.name() + "-INDEX"), inner, true);
      }
      entries.add(entry(item, inner, offset));
    } while (!givesRows && entries.size() < occurs.most() && columns.size() > columnsBefore);
    if ((long) occurs.most() * entries.get(0).size() > Layout.MOST_BYTES) {
      throw Layout.tooLong(item.line());
    }
    shifts |= varies && givesRows;
    varies |= counter != null;
    return new Part.Table(
        item.name(),
        entries.size() == 1 ? Collections.nCopies(occurs.most(), entries.get(0)) : entries,
        counter,
        numberColumn);
  }

  /** Each entry of a table is filled up, so that the next has its fields on their boundaries. */
  private Part entry(Item item, Around around, int offset) {
    int outer = widestBoundary;
    widestBoundary = 1;
    Part entry = single(item, around, offset);
    int slack = Math.floorMod(-entry.size(), widestBoundary);
    widestBoundary = Math.max(outer, widestBoundary);
    return slack == 0
        ? entry
        : new Part.Group(List.of(entry, new Part.Filler(slack)), entry.size() + slack);
  }

  private Field counter(Item table, String qualifiedName) {
    List<String> names = List.of(qualifiedName.split(" "));
    for (int i = fields.size() - 1; i >= 0; i--) {
      Placed placed = fields.get(i);
      if (placed.path().get(0).equals(names.get(0))
          && placed.path().containsAll(names)
          && placed.field().isNumber()) {
        return placed.field();
      }
    }
    throw new CopybookException(
        table.line(),
        "%s depends on %s, which is no number before it in the record."
            .formatted(table.name(), names.get(0)));
  }

  private Part single(Item item, Around around, int offset) {
    if (!item.children().isEmpty()) {
      return group(item, around, offset);
    }
    Usage usage = around.usage();
    int size = size(item, usage, around.sign());
    usages.add(usage);
    if (item.name().equals(Item.FILLER) || usage == Usage.ADDRESS) {
      return new Part.Filler(size);
    }
    Picture picture = Objects.requireNonNullElse(item.picture(), Picture.NONE);
    if (picture.kind() == Picture.Kind.NATIONAL) {
      usages.add(Usage.NATIONAL);
    }
    Field field =
        new Field(
            item.name(), columns.size(), size, picture, usage, around.sign(), item.justified());
    column(around.path(), around, field.isNumber());
    fields.add(new Placed(field, around.path()));
    return field;
  }

  private int column(List<String> path, Around around, boolean isNumber) {
    if (columns.size() == FileLimits.COLUMNS) {
      throw new CopybookException(
          "it has more fields than the limit of %d. Name its largest OCCURS under `rows`, and call what you do not need FILLER."
              .formatted(FileLimits.COLUMNS));
    }
    names.add(path.stream().filter(name -> !name.equals(Item.FILLER)).toList(), around.suffix());
    columns.add(new Layout.Column("", around.depth(), isNumber));
    return columns.size() - 1;
  }

  private static int size(Item item, Usage usage, Item.Sign sign) {
    Picture picture = item.picture();
    if (!usage.needsPicture()) {
      if (picture != null && picture.kind() != Picture.Kind.NUMBER) {
        throw mismatch(item);
      }
      return usage == Usage.DOUBLE ? Double.BYTES : Float.BYTES;
    }
    if (picture == null) {
      throw new CopybookException(
          item.line(), item.name() + " has no PIC, and no entries below it.");
    }
    int digits = picture.positions();
    if (picture.kind() == Picture.Kind.NATIONAL) {
      return 2 * digits;
    }
    if (usage == Usage.DISPLAY) {
      boolean hasSign = picture.signed() || item.sign() != null;
      return digits + (picture.kind() == Picture.Kind.NUMBER && hasSign && sign.separate() ? 1 : 0);
    }
    if (picture.kind() != Picture.Kind.NUMBER || usage == Usage.NATIONAL) {
      throw mismatch(item);
    }
    int bits = BigInteger.TEN.pow(digits).subtract(BigInteger.ONE).bitLength();
    return switch (usage) {
      case PACKED -> digits / 2 + 1;
      case UNSIGNED_PACKED -> (digits + 1) / 2;
      case SHORTEST_BINARY -> (bits + (picture.signed() ? 8 : 7)) / 8;
      default -> digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : bits / 8 + 1;
    };
  }

  private static CopybookException mismatch(Item item) {
    return new CopybookException(
        item.line(), "Sluice cannot read the PIC of " + item.name() + " with its USAGE.");
  }
}
