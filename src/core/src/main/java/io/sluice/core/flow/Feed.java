package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.ledger.Note;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that reach a node's table from outside the database, as text. */
interface Feed {

  /** The columns, with the types that they are to have. Reads no rows. */
  List<Column> columns();

  /** The columns as they are sent: with their own types, or as text for the database to convert. */
  List<Column> sent();

  void send(Sink sink);

  /** What there is to say about the rows that were sent. */
  default List<Note> notes() {
    return List.of();
  }

  /** Where a row came from, for a message. */
  String place(long row, @Nullable String file, long line);

  /** Takes rows in their order. */
  interface Sink {
    /** Takes canonical texts. The caller may reuse the array. */
    void add(@Nullable String[] values, @Nullable String file, long line);
  }

  static SluiceException misfit(String place, Column column, @Nullable String value) {
    return SluiceException.failed(
        "%s, column '%s': '%s' does not fit the type %s. Correct the value or the type."
            .formatted(place, column.name(), value, column.type().sql()));
  }
}
