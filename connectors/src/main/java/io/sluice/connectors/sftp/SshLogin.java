package io.sluice.connectors.sftp;

import com.jcraft.jsch.HostKey;
import com.jcraft.jsch.HostKeyRepository;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.UserInfo;
import io.sluice.core.Digests;
import io.sluice.core.SluiceException.Kind;
import io.sluice.spi.source.ServiceSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Logs in to a server whose key is known. No credential is sent to any other. */
final class SshLogin {
  private static final int PORT = 22;

  private SshLogin() {}

  static Session open(ServiceSettings settings, Path projectFolder, Line line) {
    URI address = URI.create(settings.url());
    JSch client = new JSch();
    HostKeys keys = new HostKeys(settings, knownHosts(client, settings, projectFolder));
    client.setHostKeyRepository(keys);
    settings
        .find("key_file")
        .ifPresent(file -> addKey(client, settings, projectFolder.resolve(file)));
    try {
      Session session =
          client.getSession(
              settings.get("user"),
              address.getHost(),
              address.getPort() < 0 ? PORT : address.getPort());
      session.setConfig("StrictHostKeyChecking", "yes");
      session.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
      settings.find("password").ifPresent(password -> session.setPassword(bytes(password)));
      session.setSocketFactory(line);
      session.setDaemonThread(true);
      session.setServerAliveInterval((int) settings.timeout().toMillis());
      session.connect((int) settings.timeout().toMillis());
      return session;
    } catch (JSchHostKeyException e) {
      throw settings.fault(
          Kind.FAILED,
          "the server shows the host key %s, which neither 'host_key' nor 'known_hosts' vouches for, so no credential was sent. Ask the server's owner whether that is its fingerprint; if so, put it under 'host_key' in sluice.yaml."
              .formatted(keys.shown));
    } catch (JSchException e) {
      boolean unreachable =
          e.getCause() instanceof IOException
              || String.valueOf(e.getMessage()).matches(".*(timeout|closed).*");
      throw unreachable
          ? settings.fault(
              Kind.TRANSIENT,
              "cannot reach %s (%s). Check that the server is up, and its url in sluice.yaml."
                  .formatted(address.getAuthority(), e.getMessage()))
          : settings.fault(
              Kind.FAILED,
              "the server refused the login (%s). Check 'user', and 'password' or 'key_file', in sluice.yaml."
                  .formatted(e.getMessage()));
    }
  }

  private static HostKeyRepository knownHosts(JSch client, ServiceSettings settings, Path folder) {
    Optional<Path> file = settings.find("known_hosts").map(folder::resolve);
    try {
      if (file.isPresent()) {
        client.setKnownHosts(new ByteArrayInputStream(Files.readAllBytes(file.get())));
      }
      return client.getHostKeyRepository();
    } catch (IOException | JSchException e) {
      throw settings.fault(
          Kind.FAILED, "cannot read 'known_hosts' (%s). Check its path.".formatted(e));
    }
  }

  private static void addKey(JSch client, ServiceSettings settings, Path file) {
    try {
      client.addIdentity(
          file.toString(), settings.find("passphrase").map(SshLogin::bytes).orElse(null));
    } catch (JSchException e) {
      // Its message has the path, which is the key itself if someone has put that there.
      throw settings.fault(
          Kind.FAILED,
          "'key_file' is not the path of a private key that can be read, or 'passphrase' is wrong. Check both in sluice.yaml.");
    }
  }

  private static byte[] bytes(String secret) {
    return secret.getBytes(StandardCharsets.UTF_8);
  }

  /**
   * The fingerprints under {@code host_key}, and the keys in {@code known_hosts}. It learns none.
   */
  private static final class HostKeys implements HostKeyRepository {
    private final List<String> fingerprints;
    private final HostKeyRepository knownHosts;
    private String shown = "";

    HostKeys(ServiceSettings settings, HostKeyRepository knownHosts) {
      this.fingerprints = List.of(settings.find("host_key").orElse("").split("[\\s,=]+", -1));
      this.knownHosts = knownHosts;
    }

    @Override
    public int check(String host, byte[] key) {
      shown =
          "SHA256:"
              + Base64.getEncoder().withoutPadding().encodeToString(Digests.sha256().digest(key));
      return fingerprints.contains(shown) ? OK : knownHosts.check(host, key);
    }

    @Override
    public void add(HostKey key, UserInfo user) {}

    @Override
    public void remove(String host, String type) {}

    @Override
    public void remove(String host, String type, byte[] key) {}

    @Override
    public String getKnownHostsRepositoryID() {
      return "sluice.yaml";
    }

    @Override
    public HostKey[] getHostKey() {
      return knownHosts.getHostKey();
    }

    @Override
    public HostKey[] getHostKey(String host, String type) {
      return knownHosts.getHostKey(host, type);
    }
  }
}
