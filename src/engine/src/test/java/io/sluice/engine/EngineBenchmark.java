package io.sluice.engine;

import static io.sluice.engine.Models.element;
import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.mapping;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static io.sluice.engine.Models.task;
import static io.sluice.engine.Models.when;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;

/**
 * Times a cold start, and then runs of 20 called steps of 5 jobs that do nothing. Its arguments are
 * a state folder and a number of runs.
 */
public final class EngineBenchmark {
  private static final int STEPS = 20;
  private static final int JOBS = 5;

  private EngineBenchmark() {}

  public static void main(String[] arguments) {
    try (var engine = EmbeddedEngine.start(Path.of(arguments[0]))) {
      mark("port bound");
      try (var connection = new Connection(engine)) {
        connection.client.newTopologyRequest().execute();
        mark("first answer");
        connection.deploy(strategy());
        connection.deploy(steps());
        mark("deployed");
        for (int run = 1; run <= Integer.parseInt(arguments[1]); run++) {
          long began = System.nanoTime();
          connection.start("steps", Map.of("runId", run));
          for (int job = 0; job < STEPS * JOBS; job++) {
            connection.complete(connection.take("work"), Map.of("done", job % JOBS + 1));
            if (run == 1 && job == JOBS - 1) {
              mark("first step done");
            }
          }
          System.out.printf(
              "run %d: %.1f ms a job%n", run, (System.nanoTime() - began) / 1e6 / (STEPS * JOBS));
        }
      }
    }
    mark("closed");
  }

  private static void mark(String event) {
    System.out.printf("%5d ms  %s%n", ManagementFactory.getRuntimeMXBean().getUptime(), event);
  }

  private static String strategy() {
    return file(
        process(
            "strategy",
            task("work", mapping("input", "=runId", "run")),
            "<exclusiveGateway id='more' default='more_end'/><endEvent id='end'/>",
            path("start", "work", "more", "end"),
            when("more", "work", "=done &lt; " + JOBS)));
  }

  private static String steps() {
    StringBuilder calls = new StringBuilder();
    for (int step = 0; step < STEPS; step++) {
      String result = mapping("output", "={status: \"success\", jobs: done}", "steps.s" + step);
      calls
          .append(
              element(
                  "callActivity",
                  "s" + step,
                  "<zeebe:calledElement processId='strategy'/>" + result))
          .append(path(step == 0 ? "start" : "s" + (step - 1), "s" + step));
    }
    return file(process("steps", calls.toString()));
  }
}
