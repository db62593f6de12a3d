package io.sluice.core.web;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a source gets from one page to the next, as {@code next} says.
 *
 * @param from the place of a link or cursor, or the column of {@code after}
 * @param param the part of the query that names the page
 * @param first the number of the first page or row
 * @param more the place that says whether pages follow
 * @param total the place that says how many rows there are in all
 * @param isStable whether the list is known not to change while it is read
 */
record Paging(
    Kind kind,
    String from,
    String param,
    long first,
    @Nullable String more,
    @Nullable String total,
    boolean isStable) {

  enum Kind {
    /** The Link header, or OData's link. */
    STANDARD,
    NONE,
    LINK,
    CURSOR,
    AFTER,
    OFFSET,
    PAGE
  }

  static Paging read(Section source) {
    Value value = source.find("next").orElse(null);
    if (value == null) {
      return new Paging(Kind.STANDARD, "", "", 0, null, null, false);
    }
    if (!value.isMap()) {
      if (!value.text().equals("none")) {
        throw value.mustBe("none, or a map such as {link: /next}");
      }
      return new Paging(Kind.NONE, "", "", 0, null, null, false);
    }
    Section next =
        value.section(
            "link", "cursor", "after", "offset", "page", "param", "first", "more", "total",
            "stable");
    String key = next.oneOf(List.of("link", "cursor", "after", "offset", "page"));
    Kind kind = Kind.valueOf(key.toUpperCase(Locale.ROOT));
    boolean counts = kind == Kind.OFFSET || kind == Kind.PAGE;
    next.refuse(
        counts
            ? List.of("param")
            : kind == Kind.LINK ? List.of("param", "first", "stable") : List.of("first", "stable"),
        "paging by '" + key + "'");
    if (kind == Kind.PAGE && !next.has("first")) {
      throw value.invalid(
          "needs 'first', the number of the first page. With 1 for a service that starts at 0, rows would be missed.");
    }
    Value own = next.required(key);
    return new Paging(
        kind,
        counts ? "" : kind == Kind.AFTER ? own.text() : place(own),
        kind == Kind.LINK ? "" : (counts ? own : next.required("param")).text(),
        next.or("first", first -> first.whole(0, 1), 0L),
        next.optional("more", Paging::place),
        next.optional("total", Paging::place),
        next.or("stable", Value::flag, false));
  }

  private static String place(Value value) {
    String place = value.text().strip();
    return place.startsWith("/") || place.startsWith(Envelope.HEADER) ? place : "/" + place;
  }

  /** Whether each page names the next, so that an empty one is not the end. */
  boolean isLed() {
    return kind == Kind.LINK || kind == Kind.CURSOR;
  }

  /** Whether pages are asked for by a number, so that they shift when the list changes. */
  boolean counts() {
    return kind == Kind.OFFSET || kind == Kind.PAGE;
  }

  /** Those that it looks at in each page. */
  List<String> places() {
    return Stream.of(isLed() ? from : null, more, total).filter(Objects::nonNull).toList();
  }
}
