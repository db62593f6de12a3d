package io.sluice.core.mapping;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import io.sluice.core.mapping.TableLister.Listed;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the tables over which a mapping's steps repeat, and adds them to its text as comments. A
 * run stores that text, so it keeps its steps whatever becomes of the source.
 */
final class TableLists {
  private static final Logger log = LoggerFactory.getLogger(TableLists.class);

  private final Path folder;
  private final ProjectSettings settings;
  private final Plugins plugins;
  private final Map<String, String> lists = new ConcurrentHashMap<>();

  TableLists(Path folder, ProjectSettings settings, Plugins plugins) {
    this.folder = folder;
    this.settings = settings;
    this.plugins = plugins;
  }

  /** The tables that {@link #addedTo} has found for an {@code each}. */
  static List<Listed> in(String text, Value each) {
    String start = commentOf(each);
    String list =
        text.lines()
            .filter(line -> line.startsWith(start))
            .reduce((earlier, last) -> last)
            .orElseThrow(() -> each.invalid("can list tables only in a project's mapping."));
    return Stream.of(list.substring(start.length()).split(" "))
        .map(table -> table.split("=", 2))
        .map(
            parts ->
                new Listed(
                    URLDecoder.decode(parts[0], StandardCharsets.UTF_8),
                    URLDecoder.decode(parts[1], StandardCharsets.UTF_8)))
        .toList();
  }

  /**
   * The text with its lists.
   *
   * @param afresh whether to ask the databases even if this process has done so before
   */
  String addedTo(String file, String text, boolean afresh) {
    if (!text.contains("each")) {
      return text;
    }
    StringBuilder listed = new StringBuilder(text);
    for (Value each : Repetition.overTables(YamlDocument.parse(file, text))) {
      listed
          .append('\n')
          .append(commentOf(each))
          .append(list(Repetition.tablesOf(each), afresh))
          .append('\n');
    }
    return listed.toString();
  }

  private static String commentOf(Value each) {
    return "# tables %s: ".formatted(keyOf(Repetition.tablesOf(each)));
  }

  private static String keyOf(Section each) {
    return Digests.shortHash(
        each.required("tables").text() + " " + each.or("schema", Value::text, ""), 12);
  }

  private String list(Section each, boolean afresh) {
    String key = keyOf(each);
    String known = lists.get(key);
    if (known != null && !afresh) {
      return known;
    }
    Path last = folder.resolve(".sluice").resolve("tables").resolve(key);
    String list;
    try {
      list = ask(each);
      if (!list.equals(known)) {
        save(last, list);
      }
    } catch (SluiceException e) {
      if (e.kind() == SluiceException.Kind.INVALID) {
        throw e;
      }
      // Rejected rows can be read, fixed and replayed while their source is away.
      list = Optional.ofNullable(known).or(() -> saved(last)).orElseThrow(() -> e);
    }
    lists.put(key, list);
    return list;
  }

  private String ask(Section each) {
    ConnectionSettings connection =
        settings.connection(each.required("tables").text(), each.origin().at("tables"));
    String schema = each.optional("schema", Value::text);
    List<Listed> tables =
        ServiceLoader.load(TableLister.class, TableLister.class.getClassLoader())
            .findFirst()
            .orElseThrow()
            .list(connection, schema, folder, plugins.loader());
    if (tables.isEmpty()) {
      throw each.origin()
          .invalid(
              "each: the connection '%s' has no tables in %s. Name the schema that has them under 'schema'."
                  .formatted(connection.name(), schema == null ? "its own schema" : schema));
    }
    return tables.stream()
        .map(
            table ->
                URLEncoder.encode(table.name(), StandardCharsets.UTF_8)
                    + "="
                    + URLEncoder.encode(table.sql(), StandardCharsets.UTF_8))
        .collect(Collectors.joining(" "));
  }

  private static void save(Path file, String list) {
    try {
      Path part = Files.createTempFile(Files.createDirectories(file.getParent()), "list", ".part");
      Files.move(Files.writeString(part, list), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      log.debug("A project that cannot be written keeps its lists of tables in memory only", e);
    }
  }

  private static Optional<String> saved(Path file) {
    try {
      return Optional.of(Files.readString(file));
    } catch (IOException none) {
      return Optional.empty();
    }
  }
}
