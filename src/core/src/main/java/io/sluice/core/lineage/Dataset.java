package io.sluice.core.lineage;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table, file or service under OpenLineage's naming rules. It holds no login and no options. */
public record Dataset(String namespace, String name) {
  private static final Pattern SERVER =
      Pattern.compile("(?:jdbc:|jms:)?(\\w+)://(?:[^/?;]*@)?([^/?;]+)/?([^?;]*).*");
  private static final Pattern FILE = Pattern.compile("jdbc:(duckdb|sqlite):([^?;]*).*");

  /**
   * Something within what a url leads to; a connection's name stands in for a url of another form.
   */
  static Dataset within(String connection, String url, String name) {
    Matcher file = FILE.matcher(url);
    if (file.matches()) {
      return new Dataset(file.group(1) + "://" + file.group(2), name);
    }
    Matcher server = SERVER.matcher(url);
    if (!server.matches()) {
      return new Dataset("sluice://" + connection, name);
    }
    String host = server.group(2);
    boolean hasPort = host.matches(".*:\\d+");
    String path = server.group(3);
    return switch (server.group(1)) {
      case "postgresql" ->
          new Dataset(
              "postgres://" + host + (hasPort ? "" : ":5432"),
              path + "." + (name.contains(".") ? name : "public." + name));
      case "mysql", "mariadb" ->
          new Dataset(
              "mysql://" + host + (hasPort ? "" : ":3306"),
              name.contains(".") ? name : path + "." + name);
      default ->
          new Dataset(
              server.group(1) + "://" + host,
              path.isEmpty() ? name : (path + "/" + name).replace("//", "/"));
    };
  }
}
