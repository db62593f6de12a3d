package io.sluice.core.web;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a service has answered, whole. Whoever gets one closes it. */
public final class Answer implements AutoCloseable {
  private static final int BYTES_LOOKED_AT = 16_384;
  private static final Pattern LINK = Pattern.compile("<([^>]*+)>((?:[^<\"]++|\"[^\"]*+\")*+)");
  private static final Pattern RELATION =
      Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^\\s;,]+))");

  private final URI address;
  private final int status;
  private final HttpHeaders headers;
  private final Body body;

  Answer(URI address, int status, HttpHeaders headers, Body body) {
    this.address = address;
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public int status() {
    return status;
  }

  public boolean isSuccess() {
    return status / 100 == 2;
  }

  /** Whether the same request may fare better later. */
  public boolean isPassing() {
    return status == 408 || status == 429 || status >= 500;
  }

  public boolean isEmpty() throws IOException {
    return start().isEmpty();
  }

  /** The body as a file, whose name is this one with the ending of its format. */
  public SourceFile file(String name) throws IOException {
    String type = header("Content-Type").orElse("").toLowerCase(Locale.ROOT);
    String start = start();
    String ending;
    if (type.matches(".*(ndjson|jsonl|json-?lines).*")) {
      ending = ".jsonl";
    } else if (type.contains("csv")) {
      ending = ".csv";
    } else if (start.startsWith("{") || start.startsWith("[")) {
      ending = ".json";
    } else if (start.startsWith("<") && !type.contains("html")) {
      ending = ".xml";
    } else {
      throw SluiceException.failed(
          "%s is %s, where JSON, XML or CSV is expected. Check the path, and the connection's login"
              .formatted(
                  name,
                  start.isEmpty() ? "empty" : type.contains("html") ? "a web page" : "other text"));
    }
    return SourceFile.of(name + ending, body, body.size());
  }

  /** Where it came from, after any redirects. It may hold a secret. */
  URI address() {
    return address;
  }

  Optional<String> header(String name) {
    return headers.firstValue(name).map(String::strip);
  }

  /** The link with the relation {@code next} among the {@code Link} headers. */
  Optional<String> nextLink() {
    return headers.allValues("Link").stream()
        .flatMap(value -> LINK.matcher(value).results())
        .filter(link -> RELATION.matcher(link.group(2)).results().anyMatch(Answer::isNext))
        .map(link -> link.group(1))
        .findFirst();
  }

  private static boolean isNext(MatchResult relation) {
    String names = relation.group(1) == null ? relation.group(2) : relation.group(1);
    return List.of(names.toLowerCase(Locale.ROOT).split("\\s+", -1)).contains("next");
  }

  /** How long it asks to be left alone. A date counts by the service's own clock. */
  Optional<Duration> retryAfter() {
    String value = header("Retry-After").orElse("");
    if (value.matches("\\d{1,12}(\\.\\d+)?")) {
      return Optional.of(Duration.ofSeconds((long) Math.ceil(Double.parseDouble(value))));
    }
    return time("Retry-After")
        .map(then -> Duration.between(time("Date").orElseGet(Instant::now), then));
  }

  private Optional<Instant> time(String header) {
    try {
      return header(header)
          .map(text -> DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** The beginning of the body, as text. */
  String start() throws IOException {
    try (InputStream in = body.open()) {
      return new String(in.readNBytes(BYTES_LOOKED_AT), StandardCharsets.UTF_8)
          .replace("\uFEFF", "")
          .strip();
    }
  }

  @Override
  public void close() {
    try {
      body.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
