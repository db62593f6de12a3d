package io.sluice.connectors.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbOpeningTest {
  private static final int THREADS = 3;

  @TempDir Path folder;

  @Test
  void severalThreadsOpenAFileWhileItsLastConnectionCloses() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      for (int round = 0; round < 10; round++) {
        List<Future<Connection>> opened;
        try (Connection last = connect();
            Statement statement = last.createStatement()) {
          statement.execute("create or replace table t as from range(100000)");
          opened = Stream.generate(() -> threads.submit(this::soon)).limit(THREADS).toList();
        }
        for (Future<Connection> each : opened) {
          try (Statement statement = each.get().createStatement();
              ResultSet count = statement.executeQuery("select count(*) from t")) {
            count.next();
            assertThat(count.getInt(1)).isEqualTo(100_000);
          }
        }
        for (Future<Connection> each : opened) {
          each.get().close();
        }
      }
    } finally {
      threads.shutdown();
    }
  }

  /** By then the file is being closed, which takes a checkpoint. */
  private Connection soon() throws SQLException, InterruptedException {
    Thread.sleep(2);
    return connect();
  }

  private Connection connect() throws SQLException {
    return new DuckDbConnector().connect("jdbc:duckdb:w.duckdb", new Properties(), folder);
  }
}
