package io.sluice.connectors.cobol;

import io.sluice.connectors.cobol.RecordDecoder.Entry;
import io.sluice.connectors.cobol.RecordInput.FramingException;
import io.sluice.connectors.text.Unpacked;
import io.sluice.spi.source.FileRecords;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file that a copybook describes. A row's line is the number of its record. */
final class CopybookRecords implements FileRecords {
  private final SourceFile file;
  private final List<Layout.Column> columns;
  private final RecordInput input;
  private final RecordDecoder decoder;
  private final int skip;
  private List<Entry> rows = List.of();
  private int row;

  CopybookRecords(SourceFile file, Layout layout, Storage storage, int skip) throws IOException {
    this.file = file;
    this.columns = layout.columns();
    this.input = new RecordInput(Unpacked.open(file), layout, storage);
    this.decoder = new RecordDecoder(layout, storage, input.record());
    this.skip = skip;
  }

  @Override
  public boolean next() throws IOException {
    row++;
    try {
      while (row >= rows.size()) {
        if (!input.next()) {
          return false;
        }
        rows = input.number() <= skip ? List.of() : decoder.decode(input.number());
        row = 0;
      }
      return true;
    } catch (FramingException e) {
      throw file.fault(e.getMessage() + ". " + StorageChoice.CUT_OFF_OR_OTHER);
    }
  }

  @Override
  public @Nullable String value(int field) {
    return decoder.value(rows.get(row), field);
  }

  @Override
  public boolean isTyped(int field) {
    return columns.get(field).isNumber();
  }

  @Override
  public @Nullable String malformed() {
    String fault = rows.get(row).fault();
    return fault == null ? null : fault + ": " + input.record().hex(0, input.record().length());
  }

  @Override
  public boolean lacksLineEnd() {
    return input.lacksLineEnd();
  }

  @Override
  public long line() {
    return input.number();
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
