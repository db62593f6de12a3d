package io.sluice.app;

import com.google.common.reflect.ClassPath;
import io.sluice.app.cli.Cli;
import io.sluice.app.forward.CommandClient;
import io.sluice.app.forward.Invocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the common commands in a scratch folder. The launcher records the classes that this loads,
 * and makes its class cache from them.
 */
final class ClassCacheWarmup {
  private static final List<String> WHOLE =
      List.of("io.sluice.", "org.postgresql.", "org.mariadb.");

  private ClassCacheWarmup() {}

  public static void main(String[] arguments) throws IOException {
    Path project = Path.of(arguments[0]).toAbsolutePath();
    for (String command :
        List.of(
            "demo",
            "validate",
            "plan sales",
            "runs --json",
            "errors list sales --json",
            "replay sales --json")) {
      List<String> words = new ArrayList<>(List.of(command.split(" ")));
      words.add("--project=" + project);
      Invocation invocation = new Invocation(words, project, "", false, System.out, System.err);
      CommandClient.forward(invocation).orElseGet(() -> Cli.run(invocation));
    }
    loadUnrehearsed();
    System.exit(0);
  }

  /** What other databases and options need, and the demo does not reach. */
  private static void loadUnrehearsed() throws IOException {
    ClassLoader loader = ClassCacheWarmup.class.getClassLoader();
    for (ClassPath.ClassInfo type : ClassPath.from(loader).getAllClasses()) {
      if (WHOLE.stream().anyMatch(type.getName()::startsWith)) {
        try {
          Class.forName(type.getName(), false, loader);
        } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
          System.out.println("Left out: " + type);
        }
      }
    }
  }
}
