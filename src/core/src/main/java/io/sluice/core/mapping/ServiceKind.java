package io.sluice.core.mapping;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a connection can be besides a database, with the keys that it has in {@code sluice.yaml}.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum ServiceKind {
  SFTP(
      "an SFTP server",
      List.of("sftp://"),
      List.of("user", "password", "key_file", "passphrase", "host_key", "known_hosts", "timeout"),
      List.of("user")),
  S3(
      "an S3 bucket",
      List.of("s3://"),
      List.of("access_key", "secret_key", "session_token", "region", "endpoint", "timeout"),
      List.of("access_key", "secret_key")),
  JMS(
      "a JMS broker",
      List.of("jms:"),
      List.of("factory", "user", "password", "properties"),
      List.of("factory"));

  final String description;
  final List<String> prefixes;
  final List<String> keys;
  final List<String> requiredKeys;

  ServiceKind(
      String description, List<String> prefixes, List<String> keys, List<String> requiredKeys) {
    this.description = description;
    this.prefixes = prefixes;
    this.keys = keys;
    this.requiredKeys = requiredKeys;
  }

  static Optional<ServiceKind> of(String url) {
    return Stream.of(values())
        .filter(kind -> kind.prefixes.stream().anyMatch(url::startsWith))
        .findFirst();
  }
}
