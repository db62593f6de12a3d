package io.sluice.core.mapping;

import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the text of {@code sluice.yaml} into {@link ProjectSettings}. It quotes no secret. */
final class SettingsReader {
  static final String FILE = "sluice.yaml";
  private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)})?");
  private static final Pattern PROJECT = Pattern.compile("[A-Za-z][\\w-]{0,39}");

  private static final int SHORTEST_MASK_SECRET = 32;

  private final Map<String, String> environment;
  private final List<ServiceKind> kinds;

  SettingsReader(Map<String, String> environment, Plugins plugins) {
    this.kinds = plugins.serviceKinds();
    this.environment = environment;
  }

  ProjectSettings read(String text) {
    Section settings =
        YamlDocument.parseWithSecrets(FILE, text)
            .section(
                "project", "connections", "work_schema", "camunda", "console", "alerts", "lineage");
    Map<String, ConnectionSettings> databases = new LinkedHashMap<>();
    Map<String, ServiceSettings> services = new LinkedHashMap<>();
    settings
        .or("connections", Value::entries, Map.<String, Value>of())
        .forEach(
            (name, value) -> {
              Value written = value.isMap() ? value.entries().get("url") : null;
              String url = written == null ? "" : expand(written).strip();
              kinds.stream()
                  .filter(kind -> kind.takes(url))
                  // A plugin's kind may have the same prefix as a web service.
                  .max(Comparator.comparingLong(kind -> keysGiven(kind, value)))
                  .ifPresentOrElse(
                      kind ->
                          services.put(name, ServiceReader.read(value, kind, url, this::expand)),
                      () -> databases.put(name, connection(value)));
            });
    return new ProjectSettings(
        settings.optional("project", this::project),
        databases,
        services,
        settings.optional(
            "work_schema",
            schema -> NameReader.identifier(expand(schema), "work schema", schema.origin())),
        settings.or("camunda", this::camundaClient, Map.of()),
        settings.or("console", new ConsoleReader(this::expand)::read, ConsoleSettings.NONE),
        new DestinationReader(this::expand).read(settings));
  }

  private static long keysGiven(ServiceKind kind, Value connection) {
    return kind.keys().stream().filter(connection.entries()::containsKey).count();
  }

  /** It begins process ids, and Sluice's own begin with "sluice". */
  private String project(Value value) {
    String name = expand(value);
    if (!PROJECT.matcher(name).matches() || name.equals("sluice")) {
      throw value.invalid(
          "must be up to 40 letters (a to z), digits, underscores and hyphens, with a letter first, and not 'sluice'.");
    }
    return name;
  }

  private ConnectionSettings connection(Value value) {
    String name = NameReader.label(value.key(), "connection", value.origin());
    Section connection = value.section("url", "user", "password", "mask_secret");
    String url = expand(connection.required("url")).strip();
    if (!url.startsWith("jdbc:")) {
      throw connection
          .required("url")
          .invalid(
              "of connection '"
                  + name
                  + "' must be a JDBC URL, such as jdbc:postgresql://localhost/dw or jdbc:duckdb:warehouse.duckdb, or start with one of "
                  + kinds.stream()
                      .flatMap(kind -> kind.prefixes().stream())
                      .collect(Collectors.joining(" ")));
    }
    return new ConnectionSettings(
        name,
        url,
        connection.optional("user", this::expand),
        connection.optional("password", this::expand),
        connection.optional("mask_secret", this::maskSecret));
  }

  private String maskSecret(Value value) {
    String secret = expand(value).strip();
    if (secret.length() < SHORTEST_MASK_SECRET) {
      throw value.invalid(
          "is short enough to be guessed. Give at least %d random characters, as from 'openssl rand -hex 32'."
              .formatted(SHORTEST_MASK_SECRET));
    }
    return secret;
  }

  private Map<String, String> camundaClient(Value value) {
    Value client = value.section("client").required("client");
    Map<String, String> properties = new LinkedHashMap<>();
    client.entries().forEach((key, entry) -> flatten("camunda.client." + key, entry, properties));
    if (properties.isEmpty()) {
      throw client.invalid(
          "is empty. Give at least 'mode' and 'grpc-address', or remove 'camunda' to use the embedded engine.");
    }
    return properties;
  }

  private void flatten(String name, Value value, Map<String, String> properties) {
    if (value.isMap()) {
      value.entries().forEach((key, entry) -> flatten(name + "." + key, entry, properties));
    } else if (value.isList()) {
      for (int index = 0; index < value.items().size(); index++) {
        flatten(name + "[" + index + "]", value.items().get(index), properties);
      }
    } else if (!value.isNull()) {
      properties.put(name, expand(value));
    }
  }

  /** Fills in environment variables. What they hold is not searched again. */
  private String expand(Value value) {
    return VARIABLE
        .matcher(value.raw())
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group().equals("$${") ? "${" : variable(found.group(1), value)));
  }

  private String variable(@Nullable String name, Value value) {
    if (name == null) {
      throw value.invalid(
          "has a '${' that starts no variable. Write ${NAME}, or $${ for the characters themselves.");
    }
    String content = environment.get(name);
    if (content == null) {
      throw value.invalid(
          "needs the environment variable " + name + ", which is not set. Set it, and try again.");
    }
    return content;
  }
}
