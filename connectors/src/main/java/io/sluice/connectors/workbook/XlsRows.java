package io.sluice.connectors.workbook;

import java.io.IOException;
import java.util.BitSet;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.Record;
import org.apache.poi.hssf.record.RowRecord;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.ss.formula.ptg.AreaPtg;
import org.apache.poi.ss.formula.ptg.AttrPtg;
import org.apache.poi.ss.formula.ptg.FuncVarPtg;
import org.apache.poi.ss.formula.ptg.Ptg;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/** The rows of a sheet of an .xls workbook. */
final class XlsRows extends SheetRows {
  private static final Cell NO_RESULT = new Cell(null, false, true);

  private final XlsStream stream;
  private final SSTRecord strings;
  private final CellTexts texts;
  private final BitSet hiddenRows = new BitSet();
  private @Nullable CellValueRecordInterface ahead;

  /** The column of the last formula, whose result follows it if that is a text. */
  private int formulaColumn = -1;

  /** Takes over the stream, and closes it. */
  XlsRows(XlsStream stream, SSTRecord strings, CellTexts texts) {
    this.stream = stream;
    this.strings = strings;
    this.texts = texts;
  }

  @Override
  boolean next() throws IOException {
    return XlsStream.guarded(this::readRow);
  }

  private boolean readRow() throws IOException {
    CellValueRecordInterface cell = ahead == null ? nextCell() : ahead;
    if (cell == null) {
      return false;
    }
    int row = cell.getRow();
    if (row < number()) {
      throw new IOException("its rows are out of order");
    }
    start(row + 1L, hiddenRows.get(row));
    for (; cell != null && cell.getRow() == row; cell = nextCell()) {
      set(cell.getColumn(), read(cell));
    }
    ahead = cell;
    return true;
  }

  private @Nullable CellValueRecordInterface nextCell() throws IOException {
    for (Record record; (record = stream.next()) != null; ) {
      if (record instanceof CellValueRecordInterface cell) {
        return cell;
      } else if (record instanceof RowRecord row) {
        hiddenRows.set(row.getRowNumber(), row.getZeroHeight());
      } else if (record instanceof StringRecord result && formulaColumn >= 0) {
        set(formulaColumn, text(result.getString()));
      }
    }
    return null;
  }

  private Cell read(CellValueRecordInterface cell) {
    formulaColumn = cell instanceof FormulaRecord ? cell.getColumn() : -1;
    if (cell instanceof LabelSSTRecord shared) {
      return text(strings.getString(shared.getSSTIndex()).getString());
    } else if (cell instanceof LabelRecord label) {
      return text(label.getValue());
    } else if (cell instanceof NumberRecord number) {
      return ofNumber(number.getValue(), cell);
    } else if (cell instanceof BoolErrRecord other) {
      return other.isBoolean() ? truth(other.getBooleanValue()) : error(other.getErrorValue());
    }
    return cell instanceof FormulaRecord formula ? result(formula) : Cell.EMPTY;
  }

  /** Libraries that write workbooks leave a 0 for the result, and ask the spreadsheet for it. */
  private Cell result(FormulaRecord formula) {
    noteSum(sumsItsColumn(formula));
    return switch (formula.getCachedResultTypeEnum()) {
      case NUMERIC ->
          formula.getValue() == 0 && formula.isCalcOnLoad()
              ? NO_RESULT
              : ofNumber(formula.getValue(), formula);
      case BOOLEAN -> truth(formula.getCachedBooleanValue());
      case ERROR -> error(formula.getCachedErrorValue());
      default -> formula.hasCachedResultString() ? NO_RESULT : Cell.EMPTY;
    };
  }

  private static boolean sumsItsColumn(FormulaRecord formula) {
    Ptg[] parts = formula.getParsedExpression();
    if (parts.length < 2
        || parts.length > 3
        || !(parts[parts.length - 2] instanceof AreaPtg area)) {
      return false;
    }
    Ptg last = parts[parts.length - 1];
    boolean sums =
        (last instanceof AttrPtg sum && sum.isSum())
            || (last instanceof FuncVarPtg function && function.getName().matches("SUM|SUBTOTAL"));
    return sums
        && area.getFirstColumn() == formula.getColumn()
        && area.getLastColumn() == formula.getColumn()
        && area.getLastRow() < formula.getRow();
  }

  private Cell ofNumber(double value, CellValueRecordInterface cell) {
    String stored = String.valueOf(value);
    String typed = texts.ofNumber(stored, cell.getXFIndex());
    return typed == null ? text(stored) : new Cell(typed, true, false);
  }

  private static Cell truth(boolean value) {
    return text(String.valueOf(value));
  }

  private static Cell error(int code) {
    return text(FormulaError.forInt(code).getString());
  }

  private static Cell text(@Nullable String text) {
    return text == null || text.isEmpty() ? Cell.EMPTY : new Cell(text, false, false);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
