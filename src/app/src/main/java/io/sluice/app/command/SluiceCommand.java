package io.sluice.app.command;

import io.sluice.app.host.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntSupplier;

/** A picocli command that does something, as opposed to one that only groups others. */
public interface SluiceCommand {
  /** What a command works with, which decides in which process it runs. */
  enum Needs {
    /** No project: it always runs in the process that the user started. */
    NOTHING,
    /** The project's files and databases. */
    PROJECT,
    /** The project and its workflow engine. */
    ENGINE,
    /** The project to itself, until it is told to end. */
    SERVER
  }

  /**
   * Does the work. It may run inside {@code sluice serve}, beside other commands, so it takes its
   * streams, folder and user from the context and never from {@link System}.
   *
   * @throws SluiceException for a fault that the user can act on
   */
  ExitStatus run(Context context) throws IOException, InterruptedException;

  /** Called in a process that has come to hold the project, before it takes other commands. */
  default void prepare(Host host) {}

  /**
   * Decides how the command goes on in a folder that has no project, and gives its exit status.
   *
   * @param inProject runs it in the folder's project, and so fails unless there is one by then
   * @param alone runs it as one that needs nothing
   */
  default int withoutProject(Path folder, IntSupplier inProject, IntSupplier alone)
      throws IOException {
    return inProject.getAsInt();
  }

  default Needs needs() {
    return Needs.PROJECT;
  }
}
