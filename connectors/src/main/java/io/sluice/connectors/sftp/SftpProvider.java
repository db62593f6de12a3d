package io.sluice.connectors.sftp;

import io.sluice.core.mapping.ServiceKind;
import io.sluice.core.mapping.ServiceSettings;
import io.sluice.core.store.FileStore;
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
