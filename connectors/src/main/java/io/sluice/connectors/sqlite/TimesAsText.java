package io.sluice.connectors.sqlite;

import io.sluice.core.database.CanonicalText;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Binds and reads a {@code LocalDateTime} in the spelling that SQLite's own functions write. The
 * driver binds another, which compares wrongly with that, and reads microseconds as milliseconds.
 */
record TimesAsText(Object driver) implements InvocationHandler {
  static Connection on(Connection connection) {
    return (Connection) wrap(connection, Connection.class);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (arguments != null && arguments.length == 2) {
      if (arguments[1] instanceof LocalDateTime time) {
        arguments[1] = CanonicalText.TIMESTAMP.format(time);
      } else if (arguments[1] == LocalDateTime.class && driver instanceof ResultSet row) {
        String text =
            arguments[0] instanceof Integer column
                ? row.getString(column)
                : row.getString((String) arguments[0]);
        return text == null ? null : LocalDateTime.parse(text.replace(' ', 'T'));
      }
    }
    try {
      Object result = method.invoke(driver, arguments);
      Class<?> type = method.getReturnType();
      return result != null && (type == ResultSet.class || Statement.class.isAssignableFrom(type))
          ? wrap(result, type)
          : result;
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNullElse(e.getCause(), e);
    }
  }

  private static Object wrap(Object driver, Class<?> type) {
    return Proxy.newProxyInstance(
        TimesAsText.class.getClassLoader(), new Class<?>[] {type}, new TimesAsText(driver));
  }
}
