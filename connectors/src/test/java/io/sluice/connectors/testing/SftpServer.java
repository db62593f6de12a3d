package io.sluice.connectors.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** OpenSSH on loopback, which lets this user in with a key made for the purpose. */
public final class SftpServer implements AutoCloseable {
  public static final String PASSPHRASE = "open-sesame-4711";

  private final Path folder = Machine.temporaryFolder("sftp");
  private final int port = Ports.reserve();
  private final Process process;

  public SftpServer() throws IOException {
    Path program =
        Machine.program("sshd", List.of(Path.of("/usr/sbin")))
            .orElseThrow(
                () ->
                    Machine.missing(
                        "This test needs OpenSSH (on Debian: apt-get install openssh-server)."));
    if (Machine.isRoot()) {
      // Its service would make this folder, without which it does not start as root.
      Files.createDirectories(Path.of("/run/sshd"));
    }
    Machine.run(folder, List.of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "host"));
    Machine.run(
        folder,
        List.of("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", PASSPHRASE, "-f", "user"));
    Machine.run(folder, List.of("sh", "-c", "ssh-keygen -l -f host.pub > fingerprint"));
    Files.writeString(
        folder.resolve("config"),
        """
        ListenAddress %2$s:%3$s
        HostKey %1$s/host
        AuthorizedKeysFile %1$s/user.pub
        PidFile none
        StrictModes no
        UsePAM no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        DisableForwarding yes
        Subsystem sftp internal-sftp
        ForceCommand internal-sftp
        """
            .formatted(folder, Machine.LOOPBACK, port));
    process =
        Machine.start(folder, List.of(program.toString(), "-D", "-e", "-f", folder + "/config"));
    Machine.await(process, folder, () -> Machine.knock(port));
  }

  /** The connection to a folder of this machine, as YAML. */
  public String connection(Path root) {
    return connection(root, "host_key: '%s'".formatted(fingerprint()));
  }

  public String connection(Path root, String trust) {
    return "{url: 'sftp://%s:%s%s', user: %s, key_file: '%s/user', passphrase: %s, %s}"
        .formatted(
            Machine.LOOPBACK,
            port,
            root,
            System.getProperty("user.name"),
            folder,
            PASSPHRASE,
            trust);
  }

  public String fingerprint() {
    return read("fingerprint").split(" ", -1)[1];
  }

  /** Its line in a {@code known_hosts} file. */
  public String knownHost() {
    return "[%s]:%s %s".formatted(Machine.LOOPBACK, port, read("host.pub"));
  }

  private String read(String file) {
    try {
      return Files.readString(folder.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Machine.delete(folder);
  }
}
