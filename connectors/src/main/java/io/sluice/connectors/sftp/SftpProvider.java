package io.sluice.connectors.sftp;

import io.sluice.core.store.FileStore;
import io.sluice.spi.source.ServiceKind;
import io.sluice.spi.source.ServiceSettings;
import java.nio.file.Path;

/** Connections whose URL starts with {@code sftp://}. */
public final class SftpProvider implements FileStore.Provider {
  @Override
  public ServiceKind kind() {
    return ServiceKind.SFTP;
  }

  @Override
  public FileStore open(ServiceSettings settings, Path projectFolder) {
    return new SftpStore(settings, SshLogin.open(settings, projectFolder));
  }
}
