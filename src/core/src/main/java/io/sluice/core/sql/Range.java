package io.sluice.core.sql;

/** A stretch of rows in the order in which they are written, both ends included. */
public record Range(long first, long last) {
  public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

  /** That a column's value lies in it. */
  public String holds(String column) {
    return equals(ALL) ? Sql.TRUE : "%s between %s and %s".formatted(column, first, last);
  }

  public boolean isEmpty() {
    return first > last;
  }

  /** Its first rows, at most this many. */
  public Range head(long rows) {
    return new Range(first, Math.min(last, first + rows - 1));
  }

  /** What is left after a stretch at its start. */
  public Range after(Range head) {
    return new Range(head.last + 1, last);
  }
}
