package io.sluice.workers.faults;

import io.sluice.workers.testing.TestCluster;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * The workers' process. It also starts the runs and reads what they leave, since only one process
 * can open a DuckDB file.
 */
public final class WorkerProgram {
  private WorkerProgram() {}

  /** Takes the target, the project's folder, and the engine's two addresses and token. */
  public static void main(String[] arguments) {
    Target target = Target.valueOf(arguments[0]);
    TestCluster cluster =
        new TestCluster(URI.create(arguments[2]), URI.create(arguments[3]), arguments[4]);
    Line line = new Line();
    Crew crew = null;
    try {
      for (Optional<Order> next = line.nextOrder(); next.isPresent(); next = line.nextOrder()) {
        Order order = next.get();
        if (crew != null && crew.transport() != order.transport()) {
          crew.close();
          crew = null;
        }
        if (crew == null) {
          crew = new Crew(Path.of(arguments[1]), cluster, order.transport());
        }
        line.ended(new WatchedRun(order, crew, new Warehouse(crew.project(), target), line).play());
      }
    } catch (RuntimeException | AssertionError e) {
      LoggerFactory.getLogger(WorkerProgram.class).error("The run was given up", e);
      Thread.getAllStackTraces()
          .forEach((thread, stack) -> System.err.println(thread + " " + List.of(stack)));
      line.ended(new Report.Ending(List.of(), List.of(), 0, List.of(e.toString())));
    }
    Runtime.getRuntime().halt(0);
  }
}
