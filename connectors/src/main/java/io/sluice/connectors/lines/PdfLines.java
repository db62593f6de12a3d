package io.sluice.connectors.lines;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.io.RandomAccessRead;
import org.apache.pdfbox.io.RandomAccessReadBufferedFile;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageTree;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.jspecify.annotations.Nullable;

/** The text of a PDF, a page at a time, from top to bottom. */
final class PdfLines implements LineSource {
  private static final int MOST_PAGES = 20_000;
  private static final int CHARACTERS_OF_A_PAGE = 200_000;
  private static final int INSTRUCTIONS_OF_A_PAGE = 2_000_000;
  private static final int BYTES_AFTER_THE_END = 2_048;

  private final SourceFile file;
  private final int skip;
  private final LocalCopy copy;
  private final PDDocument document;
  private @Nullable Iterator<PDPage> pages;
  private Iterator<String> lines = Collections.emptyIterator();
  private int page;
  private long number;

  PdfLines(SourceFile file, int skip) throws IOException {
    this.file = file;
    this.skip = skip;
    this.copy = LocalCopy.of(file);
    try {
      this.document = copy.openedBy(path -> load(file, path));
    } catch (InvalidPasswordException e) {
      throw file.fault("the PDF has a password. Save it without.");
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      throw damaged(e);
    }
  }

  /** The library would read what is left of a file that was cut off. */
  private static PDDocument load(SourceFile file, Path path) throws IOException {
    try (InputStream bytes = Files.newInputStream(path)) {
      bytes.skipNBytes(Math.max(0, Files.size(path) - BYTES_AFTER_THE_END));
      if (!new String(bytes.readAllBytes(), StandardCharsets.ISO_8859_1).contains("%%EOF")) {
        throw new IOException("it lacks the mark that ends a PDF");
      }
    }
    RandomAccessRead bytes = new RandomAccessReadBufferedFile(path);
    try {
      return new BoundedPdfParser(file, bytes).parse();
    } catch (IOException | RuntimeException | StackOverflowError e) {
      bytes.close();
      throw e;
    }
  }

  @Override
  public @Nullable String next() throws IOException {
    try {
      while (lines.hasNext() || turnPage()) {
        String line = lines.hasNext() ? lines.next() : "";
        if (!line.isBlank() && ++number > skip) {
          return line;
        }
      }
      return null;
    } catch (SluiceException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      throw damaged(e);
    }
  }

  private boolean turnPage() throws IOException {
    if (pages == null) {
      if (document.getNumberOfPages() > MOST_PAGES) {
        throw tooLarge("the PDF has more than the limit of %,d pages. Split it.", MOST_PAGES);
      }
      pages = document.getPages().iterator();
    }
    if (!pages.hasNext()) {
      // The library mends what it can, and a page that it leaves out would take its rows with it.
      if (page < document.getNumberOfPages() || number == 0) {
        throw file.fault("the PDF has no text, or has lost pages. Sluice does not read scans.");
      }
      return false;
    }
    page++;
    PDPage next = pages.next();
    String text = new PageText(next).getText(document);
    if (text.isBlank() && showsPicture(next)) {
      throw file.fault("page " + page + " is a picture with no text. Sluice does not read scans.");
    }
    lines = text.lines().iterator();
    return true;
  }

  private static boolean showsPicture(PDPage page) {
    return page.getResources() != null
        && page.getResources().getXObjectNames().iterator().hasNext()
        && page.hasContents();
  }

  private SluiceException tooLarge(String message, int limit) {
    return file.fault(String.format(Locale.ROOT, message, limit));
  }

  private static IOException damaged(Throwable cause) {
    return new IOException("its structure is not that of a PDF", cause);
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public String place() {
    return "the line on page " + page;
  }

  @Override
  public void close() throws IOException {
    try (copy) {
      document.close();
    }
  }

  /** Left to itself, the library would walk through all pages to find each. */
  private final class PageText extends PDFTextStripper {
    private final PDPage only;
    private int characters;
    private int instructions;

    PageText(PDPage only) {
      this.only = only;
      setSortByPosition(true);
      setStartPage(1);
    }

    @Override
    protected void processPages(PDPageTree all) throws IOException {
      if (only.hasContents()) {
        processPage(only);
      }
    }

    /** Drawings that show each other several times multiply, however small they are. */
    @Override
    protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
      if (++instructions > INSTRUCTIONS_OF_A_PAGE) {
        throw tooLarge(
            "a page has more than the limit of %,d drawing instructions.", INSTRUCTIONS_OF_A_PAGE);
      }
      super.processOperator(operator, operands);
    }

    @Override
    protected void processTextPosition(TextPosition character) {
      if (++characters > CHARACTERS_OF_A_PAGE) {
        throw tooLarge("a page has more than the limit of %,d characters.", CHARACTERS_OF_A_PAGE);
      }
      super.processTextPosition(character);
    }
  }
}
