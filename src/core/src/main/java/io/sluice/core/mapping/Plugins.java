package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.spi.source.FileFormat;
import io.sluice.spi.source.RowSource;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What extends Sluice: its own connectors, and the jars in a project's {@code plugins/}. */
public final class Plugins implements AutoCloseable {
  static final List<ServiceKind> OWN_SERVICES =
      List.of(ServiceKind.SFTP, ServiceKind.S3, ServiceKind.JMS);

  private static final Plugins BUILT_IN = new Plugins(new URL[0]);

  private final URLClassLoader loader;
  private final Map<Class<?>, List<?>> found = new ConcurrentHashMap<>();

  private Plugins(URL[] jars) {
    this.loader = new URLClassLoader(jars, Plugins.class.getClassLoader());
  }

  /** Those on the class path alone. */
  public static Plugins builtIn() {
    return BUILT_IN;
  }

  static Plugins of(Path project) {
    Path folder = project.resolve("plugins");
    if (!Files.isDirectory(folder)) {
      return new Plugins(new URL[0]);
    }
    try (Stream<Path> files = Files.list(folder)) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
      return new Plugins(jars.toArray(URL[]::new));
    } catch (IOException e) {
      throw SluiceException.invalid(
          "Cannot read the folder %s: %s".formatted(folder, e.getMessage()));
    }
  }

  public ClassLoader loader() {
    return loader;
  }

  public List<FileFormat> formats() {
    return all(FileFormat.class);
  }

  /** A source's keys but those that choose among the files in an archive, whatever their format. */
  public Section withoutContainerKeys(Section own) {
    List<FileFormat> containers = formats().stream().filter(FileFormat::holdsFiles).toList();
    return own.only(
        own.keys().stream()
            .filter(key -> containers.stream().noneMatch(format -> format.options().contains(key)))
            .toList());
  }

  public List<RowSource> sources() {
    return all(RowSource.class);
  }

  /** What a connection can be besides a database. */
  List<ServiceKind> serviceKinds() {
    return Stream.concat(
            OWN_SERVICES.stream(),
            sources().stream().flatMap(source -> source.connections().stream()))
        .distinct()
        .toList();
  }

  /** The kind of source whose key is among these. */
  public Optional<RowSource> sourceOf(Section options) {
    return sources().stream().filter(source -> options.has(source.key())).findFirst();
  }

  private <T> List<T> all(Class<T> type) {
    try {
      return found
          .computeIfAbsent(
              type,
              key ->
                  ServiceLoader.load(type, loader).stream()
                      .map(ServiceLoader.Provider::get)
                      .toList())
          .stream()
          .map(type::cast)
          .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new SluiceException(
          SluiceException.Kind.INVALID,
          "A %s in plugins/ cannot be loaded. Check that its jar is whole, and made for this Sluice: %s"
              .formatted(type.getSimpleName(), e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    try {
      loader.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
