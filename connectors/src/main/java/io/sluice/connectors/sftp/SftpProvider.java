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
    Line line = new Line(settings.timeout());
    try {
      return new SftpStore(settings, line, SshLogin.open(settings, projectFolder, line));
    } catch (RuntimeException e) {
      line.close();
      throw e;
    }
  }
}
