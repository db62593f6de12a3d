package io.sluice.connectors.sql;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Locks;
import io.sluice.core.database.Session;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one transaction at a time write a file, which makes every named lock that one. DuckDB's
 * writers do not wait for each other but fail, and a transaction sees only what was committed
 * before its first statement.
 */
public class SingleWriter implements Locks {
  private static final Map<String, ReentrantLock> BY_FILE = new ConcurrentHashMap<>();
  private static final Duration CANCELLATION_CHECK = Duration.ofMillis(100);

  private final ReentrantLock writer;

  public SingleWriter(String file) {
    this.writer = BY_FILE.computeIfAbsent(file, key -> new ReentrantLock(true));
  }

  @Override
  public void beforeWriting(Session session) {
    take(session);
  }

  private void take(Session session) {
    try {
      while (!writer.tryLock(CANCELLATION_CHECK.toMillis(), TimeUnit.MILLISECONDS)) {
        session.throwIfCancelled();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SluiceException(
          SluiceException.Kind.TRANSIENT, "Interrupted while waiting for the file's writer", e);
    }
    session.atEnd(writer::unlock);
  }

  @Override
  public void lock(Session session, String name) {
    take(session);
  }

  /** The holder is in this process, so it cannot be frozen or dead while the caller runs. */
  @Override
  public void seize(Session session, String name, Duration patience) {
    take(session);
  }
}
