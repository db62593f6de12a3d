package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a connection that is no database. It quotes no secret. */
final class ServiceReader {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final Duration POLL = Duration.ofSeconds(30);
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);
  private static final List<String> MAPS = List.of("properties");

  private ServiceReader() {}

  /** {@code expand} fills in environment variables. */
  static ServiceSettings read(
      Value value, ServiceKind kind, String url, Function<Value, String> expand) {
    String name = NameReader.label(value.key(), "connection", value.origin());
    Section service = value.section(Stream.concat(Stream.of("url"), kind.keys().stream()).toList());
    kind.requiredKeys().forEach(service::required);
    Map<String, String> options = new LinkedHashMap<>();
    for (String key : kind.keys().stream().filter(service::has).toList()) {
      if (MAPS.contains(key)
          || (!Plugins.OWN_SERVICES.contains(kind) && service.required(key).isMap())) {
        service
            .required(key)
            .byKey(expand)
            .forEach((entry, text) -> options.put(key + "." + entry, text));
      } else {
        options.put(key, expand.apply(service.required(key)));
      }
    }
    if (kind == ServiceKind.SFTP) {
      requireAddress(service.required("url"), url, "sftp://files.example.com:22/outbox");
      requireAny(service, "password", "key_file");
    } else if (kind == ServiceKind.S3) {
      requireBucket(service, url, options.get("endpoint"));
    }
    return new ServiceSettings(
        name,
        kind,
        url,
        options,
        service.or("timeout", ServiceReader::timeout, TIMEOUT),
        service.or("poll", ServiceReader::timeout, POLL));
  }

  private static void requireBucket(Section service, String url, @Nullable String endpoint) {
    if (!url.matches("s3://[\\w.-]+(/.*)?")) {
      throw service.required("url").invalid("must name a bucket, as in s3://bucket/prefix.");
    }
    requireAny(service, "region", "endpoint");
    if (endpoint != null) {
      requireAddress(
          service.required("endpoint"),
          endpoint.matches("https?://.*") ? endpoint : "",
          "https://storage.example.com:9000");
    }
  }

  private static void requireAddress(Value value, String address, String example) {
    SluiceException fault =
        value.invalid(
            "must be an address such as %s, with no login or query, and %%20 for a space."
                .formatted(example));
    try {
      URI uri = new URI(address);
      if (uri.getHost() == null
          || uri.getUserInfo() != null
          || uri.getQuery() != null
          || uri.getFragment() != null) {
        throw fault;
      }
    } catch (URISyntaxException quotesTheAddress) {
      throw fault;
    }
  }

  private static void requireAny(Section service, String one, String other) {
    if (!service.has(one) && !service.has(other)) {
      throw service.origin().invalid("'%s' or '%s' is missing. Add one.".formatted(one, other));
    }
  }

  private static Duration timeout(Value value) {
    String expected = "a duration from 1s to 1d";
    Duration timeout = value.duration(expected);
    if (timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw value.mustBe(expected);
    }
    return timeout;
  }
}
