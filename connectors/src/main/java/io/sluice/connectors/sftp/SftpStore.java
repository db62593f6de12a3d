package io.sluice.connectors.sftp;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import io.sluice.core.SluiceException;
import io.sluice.core.SluiceException.Kind;
import io.sluice.core.store.FileStore;
import io.sluice.core.store.FolderStore;
import io.sluice.spi.source.ServiceSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The files of an SFTP server, from the URL's folder or else from the user's own. */
final class SftpStore extends FolderStore {
  private final ServiceSettings settings;
  private final Line line;
  private final Session session;
  private final ChannelSftp channel;
  private final String root;

  SftpStore(ServiceSettings settings, Line line, Session session) {
    this.line = line;
    this.settings = settings;
    this.session = session;
    this.root = URI.create(settings.url()).getPath().replaceFirst("^/~(/|$)", "");
    try {
      this.channel = (ChannelSftp) session.openChannel("sftp");
      channel.connect((int) settings.timeout().toMillis());
    } catch (JSchException e) {
      session.disconnect();
      throw settings.fault(
          Kind.TRANSIENT, "the server does not start SFTP (%s).".formatted(e.getMessage()));
    }
  }

  @Override
  public void list(String folder, Consumer<Entry> each) {
    if (attributes(folder).filter(SftpATTRS::isDir).isEmpty()) {
      return;
    }
    List<String> links = new ArrayList<>();
    try {
      line.await(
          () ->
              channel.ls(
                  escaped(folder),
                  child -> {
                    line.progress();
                    SftpATTRS found = child.getAttrs();
                    String path = FileStore.join(folder, child.getFilename());
                    if (found.isLink()) {
                      links.add(path);
                    } else if ((found.isDir() || found.isReg())
                        && !child.getFilename().matches("\\.\\.?")) {
                      each.accept(entry(path, found));
                    }
                    return ChannelSftp.LsEntrySelector.CONTINUE;
                  }));
    } catch (SftpException e) {
      throw fault("look into", folder, e);
    }
    links.forEach(link -> find(link).ifPresent(each));
  }

  @Override
  public Optional<Entry> find(String path) {
    return attributes(path).filter(SftpATTRS::isReg).map(found -> entry(path, found));
  }

  @Override
  public boolean read(Entry file, OutputStream to) {
    try {
      line.await(() -> channel.get(escaped(file.path()), to, line));
    } catch (SftpException e) {
      if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        throw fault("read", file.path(), e);
      }
    }
    return find(file.path()).equals(Optional.of(file));
  }

  @Override
  public void move(Entry file, String to) {
    try {
      makeFolder(FileStore.folderOf(to));
      // Only OpenSSH's extension renames over a file. Elsewhere there is none for a moment.
      if (channel.getExtension("posix-rename@openssh.com") == null && find(to).isPresent()) {
        line.await(() -> channel.rm(escaped(to)));
      }
      line.await(() -> channel.rename(escaped(file.path()), escaped(to)));
    } catch (SftpException e) {
      throw fault("move " + file.path() + " to", to, e);
    }
  }

  @Override
  protected void write(Path content, String path) {
    try (InputStream bytes = Files.newInputStream(content)) {
      makeFolder(FileStore.folderOf(path));
      line.await(() -> channel.put(bytes, escaped(path), line));
    } catch (SftpException e) {
      throw fault("write", path, e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected void delete(String path) {
    try {
      line.await(() -> channel.rm(escaped(path)));
    } catch (SftpException e) {
      throw fault("remove", path, e);
    }
  }

  @Override
  public Duration longestPause() {
    return settings.timeout();
  }

  @Override
  public void close() {
    session.disconnect();
    line.close();
  }

  private void makeFolder(String folder) throws SftpException {
    String path = folder.replaceFirst("/+$", "");
    if (!path.isEmpty() && attributes(path).isEmpty()) {
      makeFolder(FileStore.folderOf(path));
      line.await(() -> channel.mkdir(onServer(path)));
    }
  }

  private Optional<SftpATTRS> attributes(String path) {
    try {
      List<SftpATTRS> found = new ArrayList<>();
      line.await(() -> found.add(channel.stat(escaped(path))));
      return Optional.of(found.get(0));
    } catch (SftpException e) {
      if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        return Optional.empty();
      }
      throw fault("look for", path, e);
    }
  }

  private static Entry entry(String path, SftpATTRS found) {
    Instant modified = Instant.ofEpochSecond(Integer.toUnsignedLong(found.getMTime()));
    return new Entry(
        path, found.isDir(), found.getSize(), modified, Entry.versionOf(found.getSize(), modified));
  }

  private String onServer(String path) {
    String whole = path.startsWith("/") ? path : FileStore.join(root, path);
    return whole.isEmpty() ? "." : whole;
  }

  /** The library takes these characters for a pattern, except when it makes a folder. */
  private String escaped(String path) {
    return onServer(path).replaceAll("[\\\\*?]", "\\\\$0");
  }

  private SluiceException fault(String action, String path, SftpException e) {
    if (e.getCause() instanceof SluiceException own) {
      return own;
    }
    boolean lost =
        line.hasTimedOut() || e.getCause() instanceof IOException || !session.isConnected();
    return settings.fault(
        lost ? Kind.TRANSIENT : Kind.FAILED,
        "cannot %s %s (%s). %s"
            .formatted(
                action,
                path,
                line.hasTimedOut() ? "no answer within 'timeout'" : e.getMessage(),
                lost
                    ? "Check that the server is up."
                    : "Check the path, and what the user may do there."));
  }
}
