package io.sluice.connectors.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** Gives tests their databases on one MariaDB or MySQL server. */
final class SchemasOfTests {
  private static final String SESSION_SETUP =
      "set time_zone = '+00:00', sql_mode = 'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,ANSI_QUOTES,PIPES_AS_CONCAT'";
  private static final String TEST_PREFIX = "test_";

  private final AtomicInteger databases = new AtomicInteger();
  private final String address;
  private final String collation;
  private final UnaryOperator<String> translation;

  SchemasOfTests(String address, String collation, UnaryOperator<String> translation) {
    this.address = address;
    this.collation = collation;
    this.translation = translation;
  }

  /** Waits for the server, and has it stopped when the JVM ends. */
  void await(Process server, Path folder) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.destroyForcibly().onExit().join();
                  Machine.delete(folder);
                }));
    Machine.await(server, folder, administration());
  }

  TestDatabase newDatabase() {
    return newDatabase(TEST_PREFIX + databases.incrementAndGet());
  }

  TestDatabase newDatabase(String name) {
    List<String> before = administration().rows("show databases");
    administration().execute("create database " + name + " collate " + collation);
    return database(name, () -> drop(name, before));
  }

  private void drop(String name, List<String> before) {
    StringBuilder script = new StringBuilder("set foreign_key_checks = 0");
    for (String schema : administration().rows("show databases")) {
      if (schema.equals(name)
          || schema.equals(name + "_sluice")
          || !(before.contains(schema) || schema.startsWith(TEST_PREFIX))) {
        script.append("; drop database `").append(schema.replace("`", "``")).append('`');
      }
    }
    administration().execute(script.toString());
  }

  private TestDatabase administration() {
    return database("", () -> {});
  }

  private TestDatabase database(String name, Runnable drop) {
    return new TestDatabase(address + name, "root", SESSION_SETUP, translation, drop);
  }
}
