package io.sluice.core.store;

import io.sluice.core.mapping.ProjectFolder;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import io.sluice.spi.yaml.Origin;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Opens the place that a mapping's {@code connection} names for files. */
public final class FileStores {
  private FileStores() {}

  /** Without a connection, the project's own folder. */
  public static FileStore open(ProjectFolder folder, @Nullable String connection, Origin origin) {
    if (connection == null) {
      return new LocalStore(folder.path());
    }
    ServiceSettings settings = settings(folder, connection, origin);
    return ServiceLoader.load(FileStore.Provider.class, FileStore.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.kind() == settings.kind())
        .findFirst()
        .orElseThrow(
            () -> origin.invalid("Nothing reads files there. Is sluice-connectors installed?"))
        .open(settings, folder.path());
  }

  /** Refuses a connection that has no files. */
  public static ServiceSettings settings(ProjectFolder folder, String connection, Origin origin) {
    return folder.settings().service(connection, origin, ServiceKind.SFTP, ServiceKind.S3);
  }
}
