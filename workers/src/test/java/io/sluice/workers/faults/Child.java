package io.sluice.workers.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Java program in a process of its own, which can be killed and started again. */
final class Child implements AutoCloseable {
  private final ProcessBuilder builder;
  private volatile Process process;

  /** Starts it with this process's class path. Its standard error goes to the log. */
  Child(Path log, List<String> options, Class<?> main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-Xms128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of("-XX:MetaspaceSize=128m", "-XX:-UsePerfData"));
    command.add("-Dorg.slf4j.simpleLogger.log.io.sluice=info");
    command.add("-Dorg.slf4j.simpleLogger.showDateTime=true");
    command.add("-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  void tell(String line) throws IOException {
    process.outputWriter().write(line + "\n");
    process.outputWriter().flush();
  }

  String hear() throws IOException {
    String line = process.inputReader().readLine();
    if (line == null) {
      throw new IOException("The process has ended. See " + builder.redirectError().file());
    }
    return line;
  }

  /** The code with which it has ended, once its output has. */
  int exitCode() {
    return process.onExit().join().exitValue();
  }

  /** SIGKILL, and a new process in its place. */
  void killAndRestart() throws IOException {
    close();
    process = builder.start();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
