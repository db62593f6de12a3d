package io.sluice.core.store;

import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** A store with real folders, where a file is uploaded under a hidden name and then renamed. */
public abstract class FolderStore implements FileStore {
  /** Writes a file, and makes the folders on its way. */
  protected abstract void write(Path content, String path);

  protected abstract void delete(String path);

  /** It has nothing of the file's name, so that no receiver's pattern takes it for the file. */
  @Override
  public final String reserve(String path) {
    return FileStore.folderOf(path) + "." + UUID.randomUUID() + ".sluice-part";
  }

  @Override
  public final void upload(String ticket, String path, Path content) {
    write(content, ticket);
  }

  @Override
  public final boolean publish(String ticket, String path) {
    Optional<Entry> upload = find(ticket);
    upload.ifPresent(file -> move(file, path));
    return upload.isPresent();
  }

  @Override
  public final void withdraw(String ticket, String path) {
    find(ticket).ifPresent(upload -> delete(ticket));
  }

  @Override
  public final boolean showsPartialFiles() {
    return true;
  }
}
