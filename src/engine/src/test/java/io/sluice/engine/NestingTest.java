package io.sluice.engine;

import static io.sluice.engine.Models.element;
import static io.sluice.engine.Models.file;
import static io.sluice.engine.Models.path;
import static io.sluice.engine.Models.process;
import static org.assertj.core.api.Assertions.assertThat;

import io.camunda.client.api.response.ActivatedJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Operaton reshapes its tree of executions as branches start and end. Whatever the nesting and the
 * order of the answers, exactly the jobs that the model's structure predicts must be on offer.
 */
class NestingTest extends SharedEngine {
  private enum Kind {
    JOB,
    SEQUENCE,
    PARALLEL,
    SUB_PROCESS,
    CALL
  }

  /** A part of a model with one way in and one way out. The last two kinds catch their own id. */
  private record Block(String id, Kind kind, List<Block> parts) {}

  private final Set<String> ended = new HashSet<>();
  private final StringBuilder processes = new StringBuilder();
  private Random random;
  private String name;
  private int blocks;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("sluice.nestings", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theJobsOnOfferFollowTheModel(int seed) {
    random = new Random(seed * 7_919L);
    name = "model" + seed;
    Block root = block(5);
    String main = process(name, xml(root), path("start", root.id() + "in"));
    engine.deploy(file(errors(root) + processes + main));
    var result =
        engine
            .client
            .newCreateInstanceCommand()
            .bpmnProcessId(name)
            .latestVersion()
            .withResult()
            .send();

    // The answer comes only at the end, so the first job shows that the instance has been created.
    List<ActivatedJob> held = new ArrayList<>(List.of(engine.take(name)));
    while (!open(root).isEmpty()) {
      held.removeIf(job -> !open(root).contains(job.getElementId()));
      held.addAll(engine.offered(name));
      assertThat(held)
          .extracting(ActivatedJob::getElementId)
          .containsExactlyInAnyOrderElementsOf(open(root));
      ActivatedJob job = held.get(random.nextInt(held.size()));
      List<String> catchers = catchers(root, job.getElementId());
      if (catchers.isEmpty() || random.nextInt(4) > 0) {
        engine.client.newCompleteCommand(job).execute();
        ended.add(job.getElementId());
      } else {
        String catcher = catchers.get(random.nextInt(catchers.size()));
        engine.client.newThrowErrorCommand(job).errorCode(catcher).execute();
        ended.add(catcher);
      }
    }

    assertThat(result.join().getBpmnProcessId()).isEqualTo(name);
    assertThat(engine.offered(name)).isEmpty();
  }

  private Block block(int depth) {
    String id = "b" + blocks++;
    Kind kind =
        depth == 0 || random.nextInt(8) == 0 ? Kind.JOB : Kind.values()[1 + random.nextInt(4)];
    int parts =
        switch (kind) {
          case JOB -> 0;
          case SEQUENCE -> 2;
          case PARALLEL -> 2 + random.nextInt(2);
          case SUB_PROCESS, CALL -> 1;
        };
    return new Block(id, kind, IntStream.range(0, parts).mapToObj(n -> block(depth - 1)).toList());
  }

  private List<String> open(Block block) {
    if (ended.contains(block.id())) {
      return List.of();
    }
    if (block.kind() == Kind.JOB) {
      return List.of(block.id());
    }
    return block.parts().stream()
        .map(this::open)
        .filter(jobs -> !jobs.isEmpty())
        .limit(block.kind() == Kind.SEQUENCE ? 1 : Long.MAX_VALUE)
        .flatMap(List::stream)
        .toList();
  }

  private List<String> catchers(Block block, String job) {
    List<String> found = new ArrayList<>();
    if (open(block).contains(job)) {
      if (block.kind() != Kind.SEQUENCE && block.kind() != Kind.PARALLEL) {
        found.add(block.id());
      }
      block.parts().forEach(part -> found.addAll(catchers(part, job)));
    }
    return found;
  }

  private static String errors(Block block) {
    return "<error id='%serror' errorCode='%s'/>".formatted(block.id(), block.id())
        + String.join("", block.parts().stream().map(NestingTest::errors).toList());
  }

  private String xml(Block block) {
    String id = block.id();
    String in = id + "in";
    String out = id + "out";
    String gate = block.kind() == Kind.PARALLEL ? "parallelGateway" : "task";
    StringBuilder xml =
        new StringBuilder("<%s id='%s'/><%s id='%s'/>".formatted(gate, in, gate, out));
    if (block.kind() == Kind.SEQUENCE) {
      Block first = block.parts().get(0);
      Block second = block.parts().get(1);
      xml.append(xml(first)).append(xml(second)).append(path(in, first.id() + "in"));
      xml.append(path(first.id() + "out", second.id() + "in"))
          .append(path(second.id() + "out", out));
    } else if (block.kind() == Kind.PARALLEL) {
      for (Block part : block.parts()) {
        xml.append(xml(part))
            .append(path(in, part.id() + "in"))
            .append(path(part.id() + "out", out));
      }
    } else {
      xml.append(activity(block)).append(path(in, id, out)).append(path(id + "caught", out));
      xml.append(
          "<boundaryEvent id='%scaught' attachedToRef='%s'><errorEventDefinition errorRef='%serror'/></boundaryEvent>"
              .formatted(id, id, id));
    }
    return xml.toString();
  }

  private String activity(Block block) {
    String id = block.id();
    if (block.kind() == Kind.JOB) {
      return element("serviceTask", id, "<zeebe:taskDefinition type='" + name + "'/>");
    }
    Block part = block.parts().get(0);
    String inside =
        "<startEvent id='" + id + "start'/>" + xml(part) + path(id + "start", part.id() + "in");
    if (block.kind() == Kind.SUB_PROCESS) {
      return "<subProcess id='%s'>%s</subProcess>".formatted(id, inside);
    }
    processes.append(
        "<process id='%s' isExecutable='true'>%s</process>".formatted(name + id, inside));
    return element("callActivity", id, "<zeebe:calledElement processId='" + name + id + "'/>");
  }
}
