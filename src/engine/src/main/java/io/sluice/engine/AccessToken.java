package io.sluice.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that admits a client. It lies in the state folder, which only its owner can open. */
public final class AccessToken {
  private static final int BYTES = 24;

  private AccessToken() {}

  public static Path file(Path stateFolder) {
    return stateFolder.resolve("token");
  }

  /**
   * The folder's token, which is made if there is none. So is the folder.
   *
   * @throws UncheckedIOException if the folder cannot be used, or the file is empty
   */
  public static String of(Path stateFolder) {
    Path file = file(stateFolder);
    try {
      OwnFolder.create(stateFolder);
      if (Files.notExists(file)) {
        create(file);
      }
      String token = Files.readString(file).strip();
      if (token.isEmpty()) {
        throw new IOException("it is empty. Delete it to get a new one");
      }
      return token;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot use the token in " + file + ": " + StateFolder.reason(e), e);
    }
  }

  /** The file appears whole, and is never replaced. */
  private static void create(Path file) throws IOException {
    byte[] secret = new byte[BYTES];
    new SecureRandom().nextBytes(secret);
    Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), "token", ".new");
    try {
      Files.writeString(draft, HexFormat.of().formatHex(secret) + "\n", StandardOpenOption.SYNC);
      Files.move(draft, file);
    } catch (FileAlreadyExistsException e) {
      // Another process was first, and its token counts.
      Files.delete(draft);
    }
  }
}
