package io.sluice.core.web;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Escapes, joins and compares addresses. */
final class Urls {
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\w.~:/?@!$&'()*+,;=%-]+|%(?!\\p{XDigit}{2})");
  private static final Pattern ORIGIN = Pattern.compile("^(?:[A-Za-z]+:)?//[^/?]*");

  private Urls() {}

  /** A value, which can then stand anywhere in a path or query. */
  static String escape(String value) {
    return URLEncoder.encode(value, StandardCharsets.UTF_8).replace("+", "%20");
  }

  /** A parameter's name. Some OData servers know {@code $top} only with its sign as it is. */
  static String escapeName(String name) {
    return escape(name).replace("%24", "$");
  }

  /** A path and query as people and services write them, with spaces for example. */
  static String legal(String written) {
    return ILLEGAL.matcher(written).replaceAll(found -> escape(found.group()));
  }

  /** Where a link leads from a page; empty if it is no address. */
  static Optional<URI> resolve(URI page, String link) {
    String whole = link.strip().replaceFirst("#.*", "");
    String rest = ORIGIN.matcher(whole).replaceFirst("");
    String origin = whole.substring(0, whole.length() - rest.length());
    // URI.resolve would drop the last part of the path before a bare query.
    String start = whole.startsWith("?") ? page.getRawPath() : origin;
    try {
      return Optional.of(page.resolve(new URI(start + legal(rest))))
          .filter(address -> address.getHost() != null);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  static boolean has(URI address, String name) {
    return pairs(address).stream().anyMatch(pair -> isNamed(pair, name));
  }

  /** The address with this parameter, in place of any of its name. */
  static URI with(URI address, String name, String value) {
    String query =
        Stream.concat(
                pairs(address).stream().filter(pair -> !isNamed(pair, name)),
                Stream.of(escapeName(name) + "=" + escape(value)))
            .collect(Collectors.joining("&"));
    return URI.create(address.toString().replaceFirst("\\?.*", "") + "?" + query);
  }

  /** Scheme, host and port, spelled in one way. */
  static String origin(URI address) {
    String scheme = address.getScheme().toLowerCase(Locale.ROOT);
    int port = address.getPort();
    boolean isUsual = port < 0 || port == (scheme.equals("https") ? 443 : 80);
    return scheme
        + "://"
        + address.getHost().toLowerCase(Locale.ROOT)
        + (isUsual ? "" : ":" + port);
  }

  private static List<String> pairs(URI address) {
    String query = address.getRawQuery();
    return query == null || query.isEmpty() ? List.of() : List.of(query.split("&", -1));
  }

  private static boolean isNamed(String pair, String name) {
    return List.of(name, escape(name), escapeName(name)).contains(pair.replaceFirst("=.*", ""));
  }
}
