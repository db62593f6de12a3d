package io.sluice.connectors.workbook;

import io.sluice.connectors.text.LocalCopy;
import io.sluice.spi.source.SourceFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The parts of an open workbook. */
final class Parts implements Closeable {
  private final LocalCopy copy;
  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new HashMap<>();

  Parts(SourceFile file) throws IOException {
    this.copy = LocalCopy.of(file);
    this.zip = copy.openedBy(path -> new ZipFile(path.toFile()));
    zip.stream().forEach(entry -> entries.put(key(entry.getName()), entry));
  }

  /** The form in which the names of parts compare. */
  static String key(String name) {
    String path = name.replace('\\', '/').toLowerCase(Locale.ROOT);
    return path.startsWith("/") ? path.substring(1) : path;
  }

  boolean has(String name) {
    return entries.containsKey(key(name));
  }

  XmlPart open(String name) throws IOException {
    ZipEntry entry = entries.get(key(name));
    if (entry == null) {
      throw new ZipException("it lacks " + name);
    }
    return new XmlPart(zip.getInputStream(entry));
  }

  @Override
  public void close() throws IOException {
    try (copy) {
      zip.close();
    }
  }
}
