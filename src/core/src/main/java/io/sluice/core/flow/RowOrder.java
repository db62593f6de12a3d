package io.sluice.core.flow;

import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.Ordering;
import java.util.ArrayList;
import java.util.List;

/** Orders that leave no ties, so that no result depends on how rows happen to be stored. */
record RowOrder(Syntax syntax, Conversions conversions, OrderedColumns ordered) {
  /** MariaDB sorts by the start of a text alone: 1,024 bytes, which is this many characters. */
  private static final int SORTED_CHARACTERS = 255;

  /** The query that gives rows the {@link #total} order. */
  Select of(Fields fields, String from, List<Ordering> order) {
    return fields.selections().numbered(total(order, fields), from);
  }

  /** The user's order, with nulls last on every database. */
  List<String> by(List<Ordering> order, Fields fields) {
    List<String> keys = new ArrayList<>();
    for (Ordering ordering : order) {
      String column = ordered.key(conversions, fields.get(ordering.column()));
      keys.add("(" + column + " is null)");
      keys.add(ordering.descending() ? column + " desc" : column);
    }
    return keys;
  }

  /** The user's order, with ties broken by all values. */
  String total(List<Ordering> order, Fields fields) {
    List<String> keys = by(order, fields);
    keys.add(byValue(fields));
    return String.join(", ", keys);
  }

  /** Keys that are equal only for equal rows, whatever the collation, and for any type. */
  String byValue(Fields fields) {
    List<String> keys = new ArrayList<>();
    List<String> longTexts = new ArrayList<>();
    for (Field field : fields.all()) {
      SqlType type = field.type();
      if (type.kind() == Kind.TEXT || type.kind() == Kind.BINARY || type.kind() == Kind.OTHER) {
        String text = conversions.asText(field.sql(), type);
        keys.add(text);
        if (type.size() == 0 || type.size() > SORTED_CHARACTERS) {
          longTexts.add(
              "case when length(%s) > %d then %s end"
                  .formatted(text, SORTED_CHARACTERS, syntax.hash(text)));
        }
      } else {
        keys.add(field.sql());
      }
    }
    keys.addAll(longTexts);
    return String.join(", ", keys);
  }
}
