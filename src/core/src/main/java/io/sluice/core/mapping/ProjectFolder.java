package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder with {@code sluice.yaml} and {@code mappings/}. */
public final class ProjectFolder {
  private final Path path;
  private final Plugins plugins;
  private final ProjectSettings settings;
  private final TableLists tables;

  private ProjectFolder(Path path, Plugins plugins, ProjectSettings settings) {
    this.plugins = plugins;
    this.path = path;
    this.settings = settings;
    this.tables = new TableLists(path, settings, plugins);
  }

  /** Reads {@code sluice.yaml}, with the variables of this process's environment. */
  public static ProjectFolder open(Path folder) {
    return open(folder, System.getenv());
  }

  public static ProjectFolder open(Path folder, Map<String, String> environment) {
    Path path = folder.toAbsolutePath().normalize();
    if (!Files.exists(path.resolve(SettingsReader.FILE))) {
      throw SluiceException.invalid(
          "There is no sluice.yaml in "
              + path
              + ". Name the project's folder with --project, or create a project with 'sluice init'.");
    }
    Plugins plugins = Plugins.of(path);
    return new ProjectFolder(
        path,
        plugins,
        new SettingsReader(environment, plugins).read(text(path, SettingsReader.FILE)));
  }

  /** A folder that has no {@code sluice.yaml}, as if it had this one. */
  public static ProjectFolder withSettings(Path folder, String settings) {
    Path path = folder.toAbsolutePath().normalize();
    Plugins plugins = Plugins.of(path);
    return new ProjectFolder(path, plugins, new SettingsReader(Map.of(), plugins).read(settings));
  }

  /** The folder, as an absolute path. */
  public Path path() {
    return path;
  }

  public Plugins plugins() {
    return plugins;
  }

  public ProjectSettings settings() {
    return settings;
  }

  /** In name order. A {@code .yml} file is listed too, so that reading it says to rename it. */
  public List<String> mappingNames() {
    Path folder = path.resolve("mappings");
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.matches("[^.].*\\.ya?ml"))
          .map(file -> file.substring(0, file.lastIndexOf('.')))
          .distinct()
          .sorted()
          .toList();
    } catch (IOException e) {
      throw unreadable("mappings/", e);
    }
  }

  /** Reads the mapping's file afresh, and checks that the connections it names exist. */
  public Mapping mapping(String name) {
    return mapping(name, /* listsAfresh= */ false);
  }

  /** The same, after asking again for the tables over which its steps repeat. */
  public Mapping relisted(String name) {
    return mapping(name, /* listsAfresh= */ true);
  }

  private Mapping mapping(String name, boolean listsAfresh) {
    String file = MappingReader.fileOf(name);
    if (!Files.exists(path.resolve(file))) {
      List<String> names = mappingNames();
      String remedy = names.isEmpty() ? "Create it." : Suggestions.suggest(name, names);
      throw SluiceException.invalid(
          "There is no "
              + file
              + ". "
              + (names.contains(name) ? "Rename mappings/" + name + ".yml to that." : remedy));
    }
    Mapping mapping =
        MappingReader.read(name, tables.addedTo(file, text(path, file), listsAfresh), plugins);
    settings.connectionOf(mapping);
    mapping.loadSteps().forEach(step -> checkConnection(step.source(), step.origin().at("source")));
    for (LoadStep step : mapping.loadSteps()) {
      Optional.ofNullable(step.file())
          .map(FileTarget::connection)
          .ifPresent(store -> checkStore(store, step.origin().at("target")));
    }
    for (FlowNode node : mapping.flow().values()) {
      FlowGraph.sourceOf(node).forEach(source -> checkConnection(source, node.origin()));
    }
    return mapping;
  }

  /** The kind of source that a plugin brings. */
  public RowSource kindOf(Source.Provided source) {
    return plugins
        .sourceOf(source.written())
        .orElseThrow(
            () ->
                source
                    .written()
                    .origin()
                    .invalid(
                        "No plugin reads this kind of source any more. Put its jar back in plugins/."));
  }

  /** The connection that such a source names, which must be of its kind. */
  public Optional<ServiceSettings> serviceOf(Source.Provided source) {
    return Optional.ofNullable(source.connection())
        .map(
            name ->
                settings.service(
                    name,
                    source.written().origin().at("connection"),
                    kindOf(source).connections().toArray(ServiceKind[]::new)));
  }

  private void checkConnection(Source source, Origin origin) {
    String name = source.connection();
    if (source instanceof Source.Provided provided) {
      serviceOf(provided);
    } else if (name != null && source.isText()) {
      checkStore(name, origin);
    } else if (name != null) {
      settings.connection(name, origin.at("connection"));
    }
  }

  private void checkStore(String name, Origin origin) {
    settings.service(name, origin.at("connection"), ServiceKind.SFTP, ServiceKind.S3);
  }

  private static String text(Path folder, String file) {
    Path path = folder.resolve(file);
    try {
      if (Files.size(path) > YamlDocument.MAX_LENGTH) {
        throw YamlDocument.tooLong(file);
      }
      return Files.readString(path);
    } catch (CharacterCodingException e) {
      throw SluiceException.invalid(file + " is not UTF-8 text. Save it with that encoding.");
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private static SluiceException unreadable(String file, IOException cause) {
    return new SluiceException(
        SluiceException.Kind.INVALID,
        "Cannot read "
            + file
            + " ("
            + cause.getMessage()
            + "). Check the file and its permissions.",
        cause);
  }
}
