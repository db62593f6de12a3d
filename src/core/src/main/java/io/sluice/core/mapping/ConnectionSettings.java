package io.sluice.core.mapping;

import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one database. The URL may hold a secret too.
 *
 * @param maskSecret the secret of {@code key} masks, unless it is in a file of the project
 */
public record ConnectionSettings(
    String name,
    String url,
    @Nullable String user,
    @Nullable String password,
    @Nullable String maskSecret) {

  /** The user and password, as a JDBC driver takes them. */
  public Properties credentials() {
    Properties credentials = new Properties();
    if (user != null) {
      credentials.setProperty("user", user);
    }
    if (password != null) {
      credentials.setProperty("password", password);
    }
    return credentials;
  }

  @Override
  public String toString() {
    return "connection '" + name + "'";
  }
}
