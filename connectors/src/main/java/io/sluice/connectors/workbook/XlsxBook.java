package io.sluice.connectors.workbook;

import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A workbook that has passed its checks, and what it says of itself. It holds nothing open.
 *
 * @param strings the part with the texts that its cells share
 * @param uncalculated whether a program wrote it and left its formulas for a spreadsheet to work
 *     out
 */
record XlsxBook(
    SourceFile file, List<Sheet> sheets, String strings, CellTexts texts, boolean uncalculated)
    implements Book {

  @Override
  public OpenBook open() throws IOException {
    return new OpenXlsx(this);
  }

  /** What a part refers to. */
  private record Link(String id, String type, String target) {}

  static XlsxBook read(SourceFile file) throws IOException {
    Set<String> withMergedCells = Archive.check(file).withMergedCells();
    try (Parts parts = new Parts(file)) {
      String main = target(links(parts, ""), "/officeDocument", "xl/workbook.xml");
      List<Link> links = links(parts, main);
      List<Sheet> sheets = new ArrayList<>();
      boolean from1904 = false;
      boolean uncalculated = false;
      try (XmlPart xml = parts.open(main)) {
        while (xml.next()) {
          from1904 |= xml.is("workbookPr") && xml.flag("date1904");
          uncalculated |= xml.is("calcPr") && xml.flag("fullCalcOnLoad");
          String id = xml.is("sheet") ? xml.attribute("id") : null;
          for (Link link : links) {
            if (link.id().equals(id) && link.type().endsWith("/worksheet")) {
              sheets.add(
                  new Sheet(
                      xml.attribute("name", ""),
                      xml.attribute("state", "visible").equals("visible"),
                      link.target(),
                      withMergedCells.contains(Parts.key(link.target()))));
            }
          }
        }
      }
      List<NumberFormat> styles = styles(parts, target(links, "/styles", "xl/styles.xml"));
      return new XlsxBook(
          file,
          List.copyOf(sheets),
          target(links, "/sharedStrings", "xl/sharedStrings.xml"),
          new CellTexts(styles, from1904),
          uncalculated);
    }
  }

  private static List<Link> links(Parts parts, String from) throws IOException {
    String folder = from.substring(0, from.lastIndexOf('/') + 1);
    String listing = folder + "_rels/" + from.substring(folder.length()) + ".rels";
    List<Link> links = new ArrayList<>();
    if (parts.has(listing)) {
      try (XmlPart xml = parts.open(listing)) {
        while (xml.next("Relationship")) {
          links.add(
              new Link(
                  xml.attribute("Id", ""),
                  xml.attribute("Type", ""),
                  resolved(folder, xml.attribute("Target", ""))));
        }
      }
    }
    return links;
  }

  private static String resolved(String folder, String target) {
    Deque<String> path = new ArrayDeque<>();
    for (String segment : (target.startsWith("/") ? target : folder + target).split("/", -1)) {
      if (segment.equals("..")) {
        path.pollLast();
      } else if (!segment.isEmpty() && !segment.equals(".")) {
        path.add(segment);
      }
    }
    return String.join("/", path);
  }

  private static String target(List<Link> links, String type, String usual) {
    return links.stream()
        .filter(link -> link.type().endsWith(type))
        .map(Link::target)
        .findFirst()
        .orElse(usual);
  }

  /** The format of each style. Those of conditional formats reuse the ids, and are no cell's. */
  private static List<NumberFormat> styles(Parts parts, String part) throws IOException {
    if (!parts.has(part)) {
      return List.of();
    }
    Map<Integer, NumberFormat> formats = new HashMap<>();
    List<Integer> ids = new ArrayList<>();
    try (XmlPart xml = parts.open(part)) {
      while (xml.next()) {
        if (xml.is("numFmts")) {
          while (xml.nextWithin("numFmts")) {
            formats.put(
                xml.number("numFmtId", -1), NumberFormat.of(xml.attribute("formatCode", "")));
          }
        } else if (xml.is("cellXfs")) {
          while (xml.nextWithin("cellXfs")) {
            if (xml.is("xf")) {
              ids.add(xml.number("numFmtId", 0));
            }
          }
        }
      }
    }
    return ids.stream().map(id -> formats.computeIfAbsent(id, NumberFormat::builtIn)).toList();
  }
}
