package io.sluice.core.input.jdbc;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Snapshots;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open transaction in a source, whose snapshot others adopt. It is the one thing that a worker
 * keeps between jobs, and whoever finds it gone stages again. It locks no table.
 */
public final class HeldSnapshot {
  private static final Logger log = LoggerFactory.getLogger(HeldSnapshot.class);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

  private final Connection connection;
  private final String name;

  HeldSnapshot(ForeignAccess access, Snapshots snapshots) {
    connection = access.open();
    try {
      connection.setAutoCommit(false);
      name = snapshots.share(connection);
    } catch (SQLException e) {
      release();
      throw access.failure(e);
    }
  }

  public String name() {
    return name;
  }

  /** Returns at once, and releases it when it is no longer wanted or that cannot be told. */
  public void keepWhile(BooleanSupplier wanted) {
    Thread keeper = new Thread(() -> keep(wanted), "sluice-snapshot");
    keeper.setDaemon(true);
    keeper.start();
  }

  public void release() {
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("A snapshot's connection did not close: {}", e.getSQLState());
    }
  }

  private void keep(BooleanSupplier wanted) {
    try (Statement statement = connection.createStatement()) {
      while (wanted.getAsBoolean()) {
        // Servers end transactions that are idle.
        statement.execute("select 1");
        Thread.sleep(BETWEEN_LOOKS.toMillis());
      }
    } catch (SQLException | SluiceException e) {
      log.debug("A snapshot is released early, after a {}", e.getClass().getSimpleName());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      release();
    }
  }
}
