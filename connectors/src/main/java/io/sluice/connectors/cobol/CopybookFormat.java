package io.sluice.connectors.cobol;

import io.sluice.connectors.text.Prepared;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.FileOptions;
import io.sluice.spi.source.FileTable;
import io.sluice.spi.source.SourceFile;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Set;

/** Records that a COBOL copybook describes, in EBCDIC or ASCII. */
public final class CopybookFormat implements FileFormat {
  private static final int COPYBOOK_BYTES = 4_000_000;

  private final Prepared<Layout> layouts = new Prepared<>(CopybookFormat::layout);

  @Override
  public Set<String> extensions() {
    return Set.of();
  }

  @Override
  public Set<String> options() {
    return Set.of("copybook", "records", "rows", "occurs", "floats", "encoding", "skip");
  }

  @Override
  public Set<String> chosenBy() {
    return Set.of("copybook");
  }

  @Override
  public void check(Section own) {
    own.required("copybook").text();
    own.optional("rows", Value::text);
    own.keyword("records", Storage.Records.FIXED);
    own.keyword("occurs", Storage.Occurs.CLOSED);
    own.keyword("floats", Storage.Floats.IBM);
  }

  @Override
  public FileTable describe(SourceFile file, FileOptions options, Set<String> expectedNames)
      throws IOException {
    Layout layout = layouts.of(options);
    Section own = options.own();
    StorageChoice choice =
        new StorageChoice(
            file,
            layout,
            new StorageChoice.Stated(
                options.encoding(),
                own.optional("records", value -> value.keyword(Storage.Records.class)),
                own.optional("occurs", value -> value.keyword(Storage.Occurs.class)),
                own.optional("floats", value -> value.keyword(Storage.Floats.class)),
                options.skip()));
    Storage storage = choice.choose();
    return new FileTable(
        layout.columns().stream().map(Layout.Column::name).toList(),
        FileTable.Habit.DECIMAL_POINT,
        /* grid= */ false,
        choice.guesses(storage),
        () -> new CopybookRecords(file, layout, storage, options.skip()));
  }

  private static Layout layout(FileOptions options) {
    Value copybook = options.own().required("copybook");
    try (InputStream in = Files.newInputStream(options.projectFolder().resolve(copybook.text()))) {
      byte[] bytes = in.readNBytes(COPYBOOK_BYTES + 1);
      if (bytes.length > COPYBOOK_BYTES) {
        throw new CopybookException("it is larger than the limit of 4 MB.");
      }
      // Only comments and literals have other letters than ASCII's, and neither is read.
      Item entries = Copybook.parse(new String(bytes, StandardCharsets.UTF_8));
      return LayoutBuilder.of(entries, options.own().optional("rows", Value::text));
    } catch (CopybookException e) {
      throw copybook.invalid(copybook.text() + ": " + e.getMessage());
    } catch (IOException e) {
      throw copybook.invalid(
          "names %s, which is missing or cannot be read. Its path starts in the project's folder."
              .formatted(copybook.text()));
    }
  }
}
