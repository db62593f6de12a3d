package io.sluice.core.project;

import io.sluice.api.Internal;
import io.sluice.api.PublicApi;
import io.sluice.core.SluiceException;
import io.sluice.core.database.ConnectionSource;
import io.sluice.core.database.Connector;
import io.sluice.core.database.Database;
import io.sluice.core.ledger.WorkSchema;
import io.sluice.core.mapping.ConnectionSettings;
import io.sluice.core.mapping.Destination;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.spi.yaml.Origin;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A project at work: its folder, its databases and its plugins. Safe for many threads. */
@PublicApi
public final class Project implements AutoCloseable {
  private static final int FIRST_PORT = 18_000;
  private static final int PORTS = 1_000;

  private final ProjectFolder folder;
  private final Function<String, Optional<Object>> beans;
  private final Map<String, Database> databases = new ConcurrentHashMap<>();
  private final Set<String> prepared = ConcurrentHashMap.newKeySet();

  private volatile @Nullable String servedAt;
  private final boolean standsAlone;
  private final Clock clock;

  /**
   * Connects to nothing yet.
   *
   * @param beans finds the application's own object for a {@code java} node, by class or bean name
   */
  @Internal
  public Project(ProjectFolder folder, Function<String, Optional<Object>> beans) {
    this(folder, beans, /* standsAlone= */ false, Clock.systemUTC());
  }

  private Project(
      ProjectFolder folder,
      Function<String, Optional<Object>> beans,
      boolean standsAlone,
      Clock clock) {
    this.clock = clock;
    this.standsAlone = standsAlone;
    this.folder = folder;
    this.beans = beans;
  }

  public static Project open(Path folder) {
    return open(folder, Clock.systemUTC());
  }

  public static Project open(Path folder, Clock clock) {
    return new Project(
        ProjectFolder.open(folder), name -> Optional.empty(), /* standsAlone= */ true, clock);
  }

  public Clock clock() {
    return clock;
  }

  @Internal
  public ProjectFolder folder() {
    return folder;
  }

  /**
   * Whether all workers see what is written to the folder, and it lasts. Within an application, or
   * on a cluster, each may have a copy of its own that is thrown away.
   */
  @Internal
  public boolean keepsFiles() {
    return standsAlone && folder.settings().embeddedEngine();
  }

  /** Sluice's own classes and those in {@code plugins/*.jar}. */
  public ClassLoader plugins() {
    return folder.plugins().loader();
  }

  @Internal
  public Optional<Object> bean(String name) {
    return beans.apply(name);
  }

  /**
   * The port that {@code serve} tries first: the same each time, and below those that systems hand
   * out.
   */
  @Internal
  public int consolePort() {
    return FIRST_PORT + Math.floorMod(folder.path().toString().hashCode(), PORTS);
  }

  /** Notes where this process serves the console. */
  @Internal
  public void servedAt(String url) {
    servedAt = url;
  }

  /** The console's address for links, with a slash at the end. */
  public String consoleUrl() {
    return Objects.requireNonNullElse(
        folder.settings().console().url(),
        Objects.requireNonNullElse(servedAt, "http://127.0.0.1:%s/".formatted(consolePort())));
  }

  /** The database of a mapping's targets. A work schema that it has is up to date. */
  @Internal
  public Database databaseOf(Mapping mapping) {
    String connection = folder.settings().connectionOf(mapping).name();
    Database database = database(connection);
    if (!prepared.contains(connection) && WorkSchema.exists(database)) {
      prepared.add(connection);
    }
    return database;
  }

  /** A database that Sluice can load, whether or not it has a work schema. */
  public Database database(String connection) {
    return databases.computeIfAbsent(connection, this::connect);
  }

  /** The database, with its work schema made and up to date. */
  public Database prepared(String connection) {
    Database database = database(connection);
    if (!prepared.contains(connection)) {
      WorkSchema.ensure(database);
      prepared.add(connection);
    }
    return database;
  }

  @Override
  public void close() {
    databases.values().forEach(Database::close);
    folder.plugins().close();
  }

  private Database connect(String name) {
    ConnectionSettings settings = folder.settings().connection(name, new Origin("sluice.yaml", 1));
    List<Connector> connectors = Connector.installed(plugins());
    Connector connector =
        connectors.stream()
            .filter(candidate -> settings.url().startsWith(candidate.urlPrefix()))
            .findFirst()
            .orElseThrow(
                () ->
                    SluiceException.invalid(
                        "sluice.yaml: the connection '%s' can be a source, but not a target. A target's url starts with %s"
                            .formatted(
                                name,
                                connectors.stream()
                                    .map(Connector::urlPrefix)
                                    .collect(Collectors.joining(" or ")))));
    Function<String, Database> opener =
        workSchema ->
            new Database(
                name,
                connector,
                new ConnectionSource(
                    connector, settings.url(), settings.credentials(), folder.path()),
                workSchema,
                clock);
    String stated = folder.settings().workSchema();
    Database database =
        opener.apply(stated == null ? connector.workSchema(opener, folder.mappingNames()) : stated);
    database.subscribe(folder.settings().destinations().stream().map(Destination::name).toList());
    return database;
  }
}
