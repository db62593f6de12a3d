package io.sluice.workers.faults;

import io.sluice.connectors.testing.JmsBroker;
import io.sluice.connectors.testing.S3Server;
import io.sluice.connectors.testing.SftpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The broker and the file servers, which all targets share. Only those in use are started. */
final class Sources implements AutoCloseable {
  /** Sluice watches younger files on SFTP for a while, in case they still grow. */
  private static final FileTime LONG_AGO = FileTime.from(Instant.parse("2024-01-01T00:00:00Z"));

  private static final int LINES_IN_A_PART = 10;

  private final @Nullable JmsBroker broker;
  private final @Nullable SftpServer sftp;
  private final @Nullable S3Server s3;

  Sources(List<Scenario> scenarios) throws Exception {
    List<Scenario.Source> used = scenarios.stream().map(Scenario::source).toList();
    broker = used.contains(Scenario.Source.QUEUE) ? new JmsBroker() : null;
    sftp = used.contains(Scenario.Source.SFTP) ? new SftpServer() : null;
    s3 = used.contains(Scenario.Source.S3) ? new S3Server() : null;
  }

  /** Their lines in a project's {@code sluice.yaml}. */
  String connections(Target target, Path project) throws IOException {
    Path remote = Files.createDirectories(remote(project));
    return (broker == null ? "" : "  broker: %s\n".formatted(broker.connection()))
        + (sftp == null ? "" : "  partner: %s\n".formatted(sftp.connection(remote)))
        + (s3 == null ? "" : "  lake: %s\n".formatted(s3.connection(target.label())));
  }

  /**
   * Puts a day's extract where the scenario reads it. The first day replaces all that was there.
   */
  void deliver(Scenario scenario, int day, Target target, Path project) throws IOException {
    List<String> lines = Scenario.extract(day);
    String csv = csv(lines);
    Files.writeString(project.resolve("data/day.csv"), csv);
    for (int from = 0; from < lines.size(); from += LINES_IN_A_PART) {
      Files.writeString(
          project.resolve("data/part-%02d.csv".formatted(from)),
          csv(lines.subList(from, from + LINES_IN_A_PART)));
    }
    if (scenario == Scenario.LARGE_FILE) {
      Files.writeString(project.resolve("data/large.csv"), csv(Scenario.extract(day, 21_000)));
    }
    switch (scenario.source()) {
      case QUEUE -> {
        if (broker.count(target.label()) > 0) {
          broker.empty(target.label());
        }
        broker.send(target.label(), lines.stream().map(Sources::message).toArray(String[]::new));
      }
      case SFTP -> {
        if (day == 1) {
          FileSystemUtils.deleteRecursively(remote(project));
        }
        Path in = Files.createDirectories(remote(project).resolve("in"));
        Files.setLastModifiedTime(Files.writeString(in.resolve(day + ".csv"), csv), LONG_AGO);
      }
      case S3 -> {
        s3.delete(target.label() + "/in/2.csv");
        s3.put("%s/in/%d.csv".formatted(target.label(), day), csv);
      }
      case FILE, TABLE -> {}
    }
  }

  /** What a run has left at its source. */
  List<String> describe(Scenario scenario, Target target, Path project) throws IOException {
    if (scenario.source() == Scenario.Source.QUEUE) {
      return List.of("messages in the queue: " + broker.count(target.label()));
    }
    if (scenario.source() != Scenario.Source.SFTP) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(remote(project))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file.toString().replaceFirst("loaded/[^/]+", "loaded/RUN"))
          .map(file -> file.substring(project.toString().length()))
          .toList();
    }
  }

  @Override
  public void close() throws IOException {
    try (sftp;
        s3) {
      if (broker != null) {
        broker.stop();
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private static String csv(List<String> lines) {
    return Scenario.HEADER + "\n" + String.join("\n", lines) + "\n";
  }

  private static Path remote(Path project) {
    return project.resolve("remote");
  }

  private static String message(String line) {
    return "{\"seq\": %s, \"id\": %s, \"qty\": \"%s\", \"store\": %s, \"fault\": \"%s\"}"
        .formatted((Object[]) line.split(",", -1));
  }
}
