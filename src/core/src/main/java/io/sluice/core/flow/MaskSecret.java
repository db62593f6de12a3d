package io.sluice.core.flow;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The secret of {@code key} masks, which is kept away from the masked data: in the connection's
 * setting, or in a file of the project. The work schema has only its fingerprint, by which a worker
 * that lacks the secret stops instead of making other masks.
 */
record MaskSecret(Project project, Session session) {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final String FOLDER = ".secrets";
  private static final int FINGERPRINT_DIGITS = 16;

  static String random() {
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  /** Finds the secret or, if no mask was ever made, settles on one. A dry run stores nothing. */
  String get(boolean dryRun) {
    session.dialect().locks().lock(session, "mask secret");
    Optional<String> fingerprint = stored("mask_fingerprint", "fingerprint");
    if (fingerprint.isPresent()) {
      return matching(fingerprint.get());
    }
    // Version 1 of the work schema held the secret itself.
    Optional<String> old = stored("mask_secret", "secret");
    String stated = stated();
    if (stated == null ? !project.keepsFiles() : !old.orElse(stated).equals(stated)) {
      throw SluiceException.failed(
          "'key' masks need a secret that all workers share. Set 'mask_secret' of the connection '%s' in sluice.yaml to %s"
              .formatted(
                  connection(),
                  old.isPresent()
                      ? "the one that made the present masks, which is in the table "
                          + session.database().workTable("mask_secret")
                      : "a long random text, best as \"${VARIABLE}\""));
    }
    String secret =
        Optional.ofNullable(stated)
            .or(() -> old)
            .or(
                () ->
                    inFiles().filter(file -> file.startsWith(prefix())).findFirst().map(this::read))
            .orElseGet(MaskSecret::random);
    if (!dryRun) {
      if (stated == null) {
        write(secret);
      }
      session.execute(
          "insert into " + work("mask_fingerprint") + " (fingerprint) values (?)",
          fingerprint(secret));
      session.execute("delete from " + work("mask_secret"));
    }
    return secret;
  }

  private String matching(String fingerprint) {
    String stated = stated();
    return (stated == null ? inFiles().map(this::read) : Stream.of(stated))
        .filter(secret -> fingerprint(secret).equals(fingerprint))
        .findFirst()
        .orElseThrow(
            () ->
                SluiceException.failed(
                    "The secret that made the 'key' masks in '%s' is %s. Give it as the connection's 'mask_secret' in sluice.yaml, or restore the file %s/%s%s. To go on with other masks instead, empty the table %s"
                        .formatted(
                            connection(),
                            stated == null ? "missing" : "not the one in sluice.yaml",
                            FOLDER,
                            prefix(),
                            fingerprint,
                            session.database().workTable("mask_fingerprint"))));
  }

  /** The file is whole and on the disk before the database lets go of an old secret. */
  private void write(String secret) {
    try {
      Files.createDirectories(folder());
      Files.writeString(folder().resolve(".gitignore"), "*\n");
      // A temporary file is its owner's alone.
      Path draft = Files.createTempFile(folder(), ".draft", "");
      Files.writeString(draft, secret + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(
          draft, folder().resolve(prefix() + fingerprint(secret)), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private Stream<String> inFiles() {
    String[] names = folder().toFile().list((folder, name) -> name.startsWith("mask-"));
    return Stream.ofNullable(names).flatMap(Stream::of).sorted();
  }

  private String read(String file) {
    try {
      return Files.readString(folder().resolve(file)).strip();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private SluiceException unusable(IOException cause) {
    return SluiceException.failed(
        "Cannot keep the secret of 'key' masks in %s (%s). Check the folder's permissions, or set the connection's 'mask_secret' in sluice.yaml"
            .formatted(folder(), cause.getMessage()),
        cause);
  }

  private static String fingerprint(String secret) {
    return Digests.shortHash("fingerprint of " + secret, FINGERPRINT_DIGITS);
  }

  private Optional<String> stored(String table, String column) {
    return session.first(
        "select min(%s) from %s".formatted(column, work(table)), row -> row.getString(1));
  }

  private @Nullable String stated() {
    return Objects.requireNonNull(project.folder().settings().connections().get(connection()))
        .maskSecret();
  }

  private Path folder() {
    return project.folder().path().resolve(FOLDER);
  }

  private String prefix() {
    return "mask-" + connection() + ".";
  }

  private String connection() {
    return session.database().name();
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
