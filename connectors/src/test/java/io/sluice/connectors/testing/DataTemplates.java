package io.sluice.connectors.testing;

import io.sluice.core.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Copies of servers' new data folders, since making one takes seconds and copying it does not. */
final class DataTemplates {
  private static final Path CACHE =
      Path.of(System.getProperty("user.home"), ".cache", "sluice-tests");

  private DataTemplates() {}

  /**
   * Gives a folder the subfolder {@code data}.
   *
   * @param server the program whose data it is
   * @param installer the command that makes it. It runs once for each build of the server.
   */
  static void install(Path folder, Path server, List<String> installer) {
    try {
      String recipe = installer.toString().replace(folder.toString(), "");
      Path template =
          CACHE.resolve(Digests.shortHash(recipe + Files.getLastModifiedTime(server), 16));
      if (Files.exists(template)) {
        Machine.run(folder, List.of("cp", "-Rp", template.resolve("data").toString(), "."));
        return;
      }
      Machine.run(folder, installer);
      Path draft = Files.createTempDirectory(Files.createDirectories(CACHE), "draft");
      Machine.run(folder, List.of("cp", "-Rp", "data", draft.toString()));
      // Another test process may have been quicker.
      if (!draft.toFile().renameTo(template.toFile())) {
        Machine.delete(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
