package io.sluice.spi.source;

import java.util.List;

/**
 * What a connection can be besides a database, with the keys that it has in {@code sluice.yaml}.
 */
public final class ServiceKind {
  public static final ServiceKind SFTP =
      new ServiceKind(
          "an SFTP server",
          List.of("sftp://"),
          List.of(
              "user",
              "password",
              "key_file",
              "passphrase",
              "host_key",
              "known_hosts",
              "timeout",
              "poll"),
          List.of("user"));
  public static final ServiceKind S3 =
      new ServiceKind(
          "an S3 bucket",
          List.of("s3://"),
          List.of(
              "access_key", "secret_key", "session_token", "region", "endpoint", "timeout", "poll"),
          List.of("access_key", "secret_key"));
  public static final ServiceKind JMS =
      new ServiceKind(
          "a JMS broker",
          List.of("jms:"),
          List.of("factory", "user", "password", "properties"),
          List.of("factory"));

  private final String description;
  private final List<String> prefixes;
  private final List<String> keys;
  private final List<String> requiredKeys;

  /**
   * A kind that a plugin brings.
   *
   * @param description such as "a web service"
   * @param prefixes how its {@code url} may begin, such as {@code https://}
   * @param keys besides {@code url}. Each holds a text or a map of texts.
   */
  public ServiceKind(
      String description, List<String> prefixes, List<String> keys, List<String> requiredKeys) {
    this.description = description;
    this.prefixes = List.copyOf(prefixes);
    this.keys = List.copyOf(keys);
    this.requiredKeys = List.copyOf(requiredKeys);
  }

  public String description() {
    return description;
  }

  public List<String> prefixes() {
    return prefixes;
  }

  public List<String> keys() {
    return keys;
  }

  public List<String> requiredKeys() {
    return requiredKeys;
  }

  public boolean takes(String url) {
    return prefixes.stream().anyMatch(url::startsWith);
  }
}
