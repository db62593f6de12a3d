package io.sluice.core.web;

import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.input.MarkedSource;
import io.sluice.spi.source.RowSink;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.SourceRequest;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of a REST or OData service, from all its pages. */
public final class WebSource implements MarkedSource {
  @Override
  public String key() {
    return "get";
  }

  @Override
  public Set<String> options() {
    return Set.of("params", "rows", "fields", "next", "watermark", "encoding", "delimiter");
  }

  @Override
  public List<ServiceKind> connections() {
    return List.of(WebConnection.KIND);
  }

  @Override
  public void check(Section options) {
    Paging.read(options);
    options.optional("rows", Value::text);
    options.optional("fields", fields -> fields.byKey(Value::text));
    Address address = address(options);
    WebWatermark.Options watermark = options.optional("watermark", WebWatermark.Options::read);
    if (watermark != null
        && watermark.start() == null
        && address.without(WebWatermark.BLANK).blanks().contains(WebWatermark.BLANK)) {
      throw options
          .required("watermark")
          .invalid("needs 'start', the value of :watermark in the first run. Add it.");
    }
  }

  /** Only the rows tell them, but the connection can be checked now. */
  @Override
  public List<String> columns(SourceRequest request) {
    var unused = new WebConnection(request.connection().orElseThrow());
    return List.of();
  }

  @Override
  public boolean hasPosition(Section options) {
    return options.has("watermark");
  }

  @Override
  public Optional<String> read(SourceRequest request, RowSink rows) throws IOException {
    Section options = request.options();
    WebConnection connection = new WebConnection(request.connection().orElseThrow());
    Optional<WebWatermark> watermark =
        options
            .find("watermark")
            .map(WebWatermark.Options::read)
            .map(own -> new WebWatermark(own, request.position(), Instant.now()));
    Address address = address(options);
    Map<String, String> values = new HashMap<>();
    request.parameters().forEach((name, text) -> values.put(":" + name, text));
    Optional<String> since = watermark.flatMap(WebWatermark::asked);
    if (since.isPresent()) {
      values.put(WebWatermark.BLANK, since.get());
    } else if (watermark.isPresent()) {
      address = address.without(WebWatermark.BLANK);
    }
    URI start = connection.at(filled(address, values));
    new PagedRead(
            connection, Paging.read(options), address.shown(), start, rows, watermark.orElse(null))
        .run();
    return watermark.map(WebWatermark::reached).map(Json::write);
  }

  @Override
  public String settle(Section options, String read, Stream<Place> rejected) {
    return Json.write(
        Json.read(read, MarkAdvance.class)
            .settle(
                WebWatermark.Options.read(options.required("watermark")),
                rejected.map(place -> PageRows.placeOf(place.file(), place.line()))));
  }

  private Address address(Section options) {
    return Address.read(options, key(), /* takesColumns= */ false);
  }

  private static String filled(Address address, Map<String, String> values) {
    for (String blank : address.blanks()) {
      if (!values.containsKey(blank)) {
        throw SluiceException.failed(
            "%s uses %s, which has no value. Declare it under the mapping's params and give it one, or write %%3A for a colon in 'get'"
                .formatted(address.shown(), blank));
      }
    }
    try {
      return address.filled(values);
    } catch (Address.UnfitValueException e) {
      throw SluiceException.failed("Cannot ask for " + address.shown() + ": " + e.getMessage());
    }
  }
}
