package io.sluice.workers.faults;

import io.sluice.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The worker process's line to the harness: JSON on its standard input and output. */
final class Line {
  private final BufferedReader in =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));

  private final PrintStream out = System.out;

  /** What a library prints goes to the log from now on. */
  Line() {
    System.setOut(System.err);
  }

  Optional<Order> nextOrder() {
    return Optional.ofNullable(read()).map(json -> Json.read(json, Order.class));
  }

  void struck(Fault fault) {
    write(new Report(fault, null, null));
  }

  /** Returns once it is done. */
  synchronized void ask(@Nullable Fault fault, Order rest) {
    write(new Report(null, new Report.Request(fault, rest), null));
    read();
  }

  void ended(Report.Ending ending) {
    write(new Report(null, null, ending));
  }

  private void write(Report report) {
    out.println(Json.write(report));
  }

  private @Nullable String read() {
    try {
      return in.readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
