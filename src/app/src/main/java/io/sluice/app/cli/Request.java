package io.sluice.app.cli;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.SluiceCommand;
import io.sluice.app.forward.Invocation;
import io.sluice.app.host.Host;
import io.sluice.app.host.Log;
import io.sluice.core.SluiceException;
import io.sluice.core.Traces;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;

/** A parsed command. Whatever happens to it ends as a message and an exit status. */
record Request(Invocation invocation, Output output, SluiceCommand command) {
  static Request parse(Invocation invocation) {
    return new Request(
        invocation,
        new Output(invocation, invocation.has("--json")),
        Parser.parse(invocation.arguments()));
  }

  SluiceCommand.Needs needs() {
    return command.needs();
  }

  int runIn(Host host) {
    Log verbose = invocation.has("--verbose") ? Log.to(invocation.err()) : null;
    try (verbose) {
      return reportingFaults(() -> command.run(new Context(invocation, output, host)).code());
    }
  }

  int reportingFaults(Callable<Integer> work) {
    try {
      int status = work.call();
      output.flush();
      return status;
    } catch (Output.ReaderGoneException e) {
      return ExitStatus.ERROR.code();
    } catch (SluiceException e) {
      return fail(ExitStatus.of(e), e.getMessage());
    } catch (UncheckedIOException e) {
      return fail(ExitStatus.ERROR, describe(Objects.requireNonNull(e.getCause())));
    } catch (IOException e) {
      return fail(ExitStatus.ERROR, describe(e));
    } catch (InterruptedException e) {
      return fail(ExitStatus.ERROR, "Interrupted.");
    } catch (OutOfMemoryError e) {
      return fail(
          ExitStatus.ERROR, "Sluice ran out of memory. Give it more with SLUICE_JAVA_OPTS=-Xmx1g.");
    } catch (Exception | LinkageError | StackOverflowError e) {
      LoggerFactory.getLogger(Request.class)
          .error("A command failed unexpectedly: {}", Traces.withoutMessages(e));
      return fail(
          ExitStatus.ERROR,
          "Sluice met a fault that it does not expect: %s. With --verbose it shows where."
              .formatted(e));
    }
  }

  private int fail(ExitStatus status, String message) {
    output.failure(status, message);
    return status.code();
  }

  private static String describe(IOException fault) {
    if (fault instanceof NoSuchFileException) {
      return "There is no file or folder " + fault.getMessage() + ".";
    }
    if (fault instanceof AccessDeniedException) {
      return "Permission denied for " + fault.getMessage() + ".";
    }
    return "Cannot read or write a file: " + fault;
  }
}
