package io.sluice.connectors.workbook;

import java.io.IOException;

/** A rectangle of cells, such as {@code B2:C5}. Rows count from 1, and columns from 0. */
record CellRange(int firstRow, int lastRow, int firstColumn, int lastColumn) {
  private static final int LETTERS = 26;
  static final int MOST_COLUMNS = 16_384;

  static CellRange of(String reference) throws IOException {
    int colon = reference.indexOf(':');
    String first = colon < 0 ? reference : reference.substring(0, colon);
    String last = reference.substring(colon + 1);
    return new CellRange(row(first), row(last), column(first), column(last));
  }

  static int column(String address) throws IOException {
    int column = 0;
    for (int i = 0; i < address.length() && column <= MOST_COLUMNS; i++) {
      char letter = Character.toUpperCase(address.charAt(i));
      if (letter >= 'A' && letter <= 'Z') {
        column = column * LETTERS + letter - 'A' + 1;
      }
    }
    if (column == 0 || column > MOST_COLUMNS) {
      throw new IOException("it has a cell beyond the last column");
    }
    return column - 1;
  }

  static String letters(int column) {
    return (column < LETTERS ? "" : letters(column / LETTERS - 1))
        + (char) ('A' + column % LETTERS);
  }

  private static int row(String address) throws IOException {
    return XmlPart.whole(address.replaceAll("\\D", ""));
  }
}
