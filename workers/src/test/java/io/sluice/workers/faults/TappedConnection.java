package io.sluice.workers.faults;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JDBC connection that tells the job on the calling thread of each moment, and can be cut. */
final class TappedConnection {
  private static final Pattern NO_ROOM =
      Pattern.compile(
          "(?i)no space left|is full|disk full|err(or|no):? (28|135|168)|could not extend");

  private static final AtomicLong refusalsForRoom = new AtomicLong();

  private final Connection real;
  private volatile boolean cut;

  private TappedConnection(Connection real) {
    this.real = real;
  }

  static Connection on(Connection real) {
    TappedConnection tap = new TappedConnection(real);
    return tap.wrap(Connection.class, real);
  }

  static void note(SQLException failure) {
    if (WatchedJob.current().isPresent() && isForRoom(failure.getMessage())) {
      refusalsForRoom.incrementAndGet();
    }
  }

  /** How often a job has been told that the database's disk is full. */
  static long refusalsForRoom() {
    return refusalsForRoom.get();
  }

  static boolean isForRoom(@Nullable String message) {
    return NO_ROOM.matcher(String.valueOf(message)).find();
  }

  /** The database rolls back what was not committed, as it does when a socket closes. */
  void cut() {
    cut = true;
    try {
      real.close();
    } catch (SQLException e) {
      // It was broken already.
    }
  }

  private <T> T wrap(Class<T> type, Object inner) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> call(inner, method, arguments)));
  }

  private @Nullable Object call(Object inner, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (method.getDeclaringClass() == Object.class || name.equals("isClosed")) {
      return invoke(inner, method, arguments);
    }
    if (name.equals("close")) {
      return cut ? null : invoke(inner, method, arguments);
    }
    if (name.equals("setAutoCommit")) {
      pass(Moment.BEGIN);
    } else if (name.startsWith("execute")) {
      pass(Moment.STATEMENT);
    } else if (name.equals("commit")) {
      pass(Moment.BEFORE_COMMIT);
    }
    requireWhole();
    Object result = invoke(inner, method, arguments);
    if (name.equals("commit")) {
      pass(Moment.AFTER_COMMIT);
      requireWhole();
    }
    return Statement.class.isAssignableFrom(method.getReturnType())
        ? wrap(method.getReturnType(), result)
        : result;
  }

  private void pass(Moment moment) {
    if (!cut) {
      WatchedJob.current().ifPresent(job -> job.pass(moment, this));
    }
  }

  private void requireWhole() throws SQLException {
    if (cut) {
      throw new SQLException("The connection was cut", "08006");
    }
  }

  private static @Nullable Object invoke(Object inner, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(inner, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
