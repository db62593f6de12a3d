package io.sluice.core.web;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.net.URI;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One read of all the pages of a list. It throws rather than end early, or give a page twice. */
final class PagedRead {
  private static final int MEGABYTES_A_PAGE = 2_000;
  private static final int MOST_PAGES = 250_000;
  private static final int MOST_EMPTY_PAGES = 1_000;

  private final WebConnection connection;
  private final WebClient client;
  private final Paging paging;
  private final String path;
  private final URI start;
  private final RowSink sink;
  private final @Nullable WebWatermark watermark;

  /** The hashes of all pages' addresses, and of their rows. */
  private final Set<Long> met = new HashSet<>();

  private int page;
  private int emptyPages;
  private long rows;
  private boolean hasFoundPlace;
  private @Nullable Long total;
  private @Nullable Long overlap;
  private @Nullable Ending previous;

  /** A page, and the hash of the row with which it ended. */
  private record Ending(URI address, long lastHash) {}

  PagedRead(
      WebConnection connection,
      Paging paging,
      String path,
      URI start,
      RowSink sink,
      @Nullable WebWatermark watermark) {
    this.connection = connection;
    this.client = new WebClient(connection, MEGABYTES_A_PAGE, sink::throwIfCancelled);
    this.paging = paging;
    this.path = path;
    this.start = start;
    this.sink = sink;
    this.watermark = watermark;
  }

  void run() throws IOException {
    Optional<URI> address = Optional.of(paging.counts() ? numbered(0) : start);
    while (address.isPresent()) {
      page++;
      if (page > MOST_PAGES || emptyPages == MOST_EMPTY_PAGES) {
        throw fault(
            String.format(
                Locale.ROOT,
                "is past the limit of %,d pages, or of %,d empty ones in a row. Ask for larger pages",
                MOST_PAGES,
                MOST_EMPTY_PAGES));
      }
      if (!met.add(PageRows.hashOf(address.get().toString()))) {
        throw fault(
            "has the address of an earlier page, so the pages would never end. Check 'next'");
      }
      address = read(address.get());
    }
    if (total != null && total != rows) {
      throw connection.failed(
          "%s gave %d rows, but says that it has %d. Check 'next' and 'rows', and run again."
              .formatted(path, rows, total));
    }
  }

  /** Hands on a page's rows, and returns the address of the next. */
  private Optional<URI> read(URI address) throws IOException {
    try (Answer answer = client.send(WebClient.Request.get(address, shown()))) {
      SourceFile file = content(answer);
      Envelope envelope = new Envelope(answer, file, paging.places());
      PageRows found = new PageRows(envelope.isOldOData(), watermark, overlap);
      if (file != null && !envelope.isBare()) {
        sink.addAll(file, found);
      }
      if (found.count() > 0 && !met.add(found.hash())) {
        throw fault("has the same rows as an earlier page. Check the names under 'next'");
      }
      boolean keepsTotal = noteTotal(envelope);
      if (!found.joinsUp() || !keepsTotal || hasShifted()) {
        throw connection.fault(
            SluiceException.Kind.TRANSIENT,
            "%s does not join up with the page before, so rows would be missed or doubled. The list has changed meanwhile, has no fixed order, or does not know the names under 'next'. If its rows only differ from one request to the next, add 'stable: true' there."
                .formatted(shown()));
      }
      previous = found.count() == 0 ? null : new Ending(address, found.lastHash());
      rows += found.count();
      emptyPages = found.count() == 0 ? emptyPages + 1 : 0;
      return next(answer, envelope, found);
    }
  }

  private @Nullable SourceFile content(Answer answer) throws IOException {
    if (!answer.isSuccess() || answer.status() == 202) {
      throw client.refusal(shown(), answer);
    }
    return answer.status() == 204 ? null : answer.file(path + "#page" + page);
  }

  /** Where pages cannot share a row, the one before is asked for again, and must end as it did. */
  private boolean hasShifted() throws IOException {
    Ending before = previous;
    if (before == null || !paging.counts() || paging.isStable() || overlap != null) {
      return false;
    }
    try (Answer answer = client.send(WebClient.Request.get(before.address(), shown()))) {
      SourceFile file = content(answer);
      Envelope envelope = new Envelope(answer, file, paging.places());
      PageRows again = new PageRows(envelope.isOldOData(), null, null);
      if (file != null && !envelope.isBare()) {
        sink.addAll(
            file,
            (row, malformed) -> {
              again.keeps(row, malformed);
              return false;
            });
      }
      return again.count() == 0 || again.lastHash() != before.lastHash();
    }
  }

  /** Says whether it is what earlier pages said. Some services give it only on the first. */
  private boolean noteTotal(Envelope envelope) {
    String place = paging.total();
    if (place == null || (total != null && envelope.at(place).isEmpty())) {
      return true;
    }
    Long earlier = total;
    total =
        envelope
            .at(place)
            .filter(count -> count.matches("\\d{1,18}"))
            .map(Long::valueOf)
            .orElseThrow(() -> fault("has no number at " + place + ". Check 'total'"));
    return earlier == null || earlier.equals(total);
  }

  private Optional<URI> next(Answer answer, Envelope envelope, PageRows found) {
    Optional<Boolean> more = Optional.ofNullable(paging.more()).map(place -> flag(envelope, place));
    boolean hasAll = !paging.isLed() && total != null && rows >= total;
    if (!more.orElse(!hasAll)) {
      return Optional.empty();
    }
    hasFoundPlace |= paging.isLed() && envelope.has(paging.from());
    Optional<URI> next =
        switch (paging.kind()) {
          case NONE -> Optional.empty();
          case STANDARD -> envelope.standardLink().map(link -> follow(answer, link));
          case LINK -> token(envelope).map(link -> follow(answer, link));
          case CURSOR -> token(envelope).map(cursor -> Urls.with(start, paging.param(), cursor));
          case AFTER -> found.count() == 0 ? Optional.empty() : Optional.of(after(found));
          case OFFSET -> found.count() == 0 ? Optional.empty() : Optional.of(offset(found));
          case PAGE ->
              found.count() == 0 && more.isEmpty() ? Optional.empty() : Optional.of(numbered(page));
        };
    if (next.isEmpty() && more.isPresent()) {
      throw fault("says that more rows follow, but not where. Check 'next'");
    }
    if (next.isEmpty()) {
      refuseSignOfMore(envelope);
    }
    return next;
  }

  /** A slip in a path would make the first page look like the last. */
  private void refuseSignOfMore(Envelope envelope) {
    boolean isUnproven =
        page == 1 && (paging.kind() == Paging.Kind.STANDARD || (paging.isLed() && !hasFoundPlace));
    Optional<String> sign = isUnproven ? envelope.signOfMore(rows) : Optional.empty();
    if (sign.isPresent()) {
      throw fault(
          "seems to be only the first page, going by its %s. Say under 'next' how to get the others, or write 'next: none'"
              .formatted(sign.get()));
    }
  }

  private Optional<String> token(Envelope envelope) {
    return envelope.at(paging.from()).filter(token -> !token.equals("false"));
  }

  private boolean flag(Envelope envelope, String place) {
    String value = envelope.at(place).orElse("");
    // Some services leave it out on their last page.
    if (!value.matches("(?i)true|false|1|0") && (page == 1 || !value.isEmpty())) {
      throw fault("has neither true nor false at " + place + ". Check 'more'");
    }
    return value.matches("(?i)true|1");
  }

  private URI follow(Answer answer, String link) {
    return connection.follow(answer.address(), link, shown() + " links");
  }

  private URI after(PageRows found) {
    return Urls.with(
        start,
        paging.param(),
        found
            .lastValue(paging.from())
            .orElseThrow(
                () -> fault("ends with a row that has no " + paging.from() + ". Check 'after'")));
  }

  /** Pages share a row, which shows whether the list has shifted. One of one row cannot. */
  private URI offset(PageRows found) {
    overlap =
        overlap != null || (found.count() > 1 && !paging.isStable()) ? found.lastHash() : null;
    return numbered(overlap == null ? rows : rows - 1);
  }

  private URI numbered(long passed) {
    return Urls.with(start, paging.param(), Long.toString(paging.first() + passed));
  }

  private String shown() {
    return page == 1 ? path : "page " + page + " of " + path;
  }

  private SluiceException fault(String message) {
    return connection.failed(shown() + " " + message + ".");
  }
}
