package io.sluice.engine;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Runs the engine in a process of its own: prints its gRPC and its REST address, a line each, then
 * serves until it is killed.
 */
public final class EngineMain {
  private EngineMain() {}

  /** Takes the state folder and, optionally, the ports. */
  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length < 1
        || arguments.length > 3
        || !Arrays.stream(arguments).skip(1).allMatch(port -> port.matches("\\d{1,5}"))) {
      System.err.println("Usage: EngineMain STATE_FOLDER [GRPC_PORT [REST_PORT]]");
      System.exit(2);
    }
    try {
      EmbeddedEngine engine =
          EmbeddedEngine.start(
              Path.of(arguments[0]),
              EngineOptions.defaults().withPorts(port(arguments, 1), port(arguments, 2)));
      Runtime.getRuntime().addShutdownHook(new Thread(engine::close));
      System.out.println(engine.address());
      System.out.println(engine.restAddress());
    } catch (EngineInUseException | UncheckedIOException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
    Thread.currentThread().join();
  }

  private static int port(String[] arguments, int place) {
    return place < arguments.length ? Integer.parseInt(arguments[place]) : 0;
  }
}
