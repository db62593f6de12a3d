package io.sluice.connectors.s3;

import io.sluice.core.store.FileStore;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import java.nio.file.Path;

/** Connections whose URL starts with {@code s3://}. */
public final class S3Provider implements FileStore.Provider {
  @Override
  public ServiceKind kind() {
    return ServiceKind.S3;
  }

  @Override
  public FileStore open(ServiceSettings settings, Path projectFolder) {
    return new S3Store(settings, S3Clients.of(settings));
  }
}
