package io.sluice.core.ledger;

import io.sluice.core.Resources;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the work schema and migrates it forward. Each version is a script beside this class, in
 * which {@code {name}} stands for a table of the work schema. A released script never changes.
 */
public final class WorkSchema {
  /** The newest version. */
  public static final int VERSION = 2;

  private static final Pattern TABLE = Pattern.compile("\\{(\\w+)}");
  private static final Pattern NEW_TABLE = Pattern.compile("(?i)create\\s+table\\s[^{]*" + TABLE);
  private static final Pattern COMMENT = Pattern.compile("(?m)\\s*--.*$");
  private static final Pattern STATEMENT_END = Pattern.compile(";\\s*");

  private WorkSchema() {}

  /**
   * Whether anything was ever stored here. Commands that only read make no schema, but migrate one.
   */
  public static boolean exists(Database database) {
    int version = database.read(WorkSchema::storedVersion);
    if (version > 0 && version < VERSION) {
      ensure(database);
    }
    return version > 0;
  }

  /** As {@link #exists(Database)}, within a session. */
  public static boolean exists(Session session) {
    return storedVersion(session) > 0;
  }

  /** Brings the schema to the newest version. */
  public static void ensure(Database database) {
    if (database.read(WorkSchema::storedVersion) == VERSION) {
      return;
    }
    try {
      database.write(
          session -> {
            session.dialect().locks().lock(session, "schema");
            statements(database, storedVersion(session))
                .forEach(statement -> session.dialect().workspace().define(session, statement));
          });
    } catch (DatabaseException e) {
      throw new SluiceException(
          e.kind(),
          "Cannot set up the work schema '%s' in '%s': %s. If Sluice may not create it, give a DBA the output of `sluice schema --print`"
              .formatted(database.workTable("").schema(), database.name(), e.getMessage()),
          e);
    }
  }

  /** The statements that bring a schema from a version, or from nothing (0), to the newest. */
  public static List<String> statements(Database database, int from) {
    Workspace workspace = database.dialect().workspace();
    List<String> statements = new ArrayList<>();
    if (from < VERSION) {
      statements.addAll(workspace.schemaStatements());
    }
    if (from == 1) {
      // The release that made these tables left them unfit, and the scripts may change their rows.
      script(1).forEach(statement -> publishable(database, statement).ifPresent(statements::add));
    }
    for (int version = from + 1; version <= VERSION; version++) {
      for (String statement : script(version)) {
        workspace.lasting(statement).ifPresent(sql -> statements.add(naming(database, sql)));
        publishable(database, statement).ifPresent(statements::add);
      }
      statements.add(
          "insert into %s (version) values (%d)"
              .formatted(database.work("schema_version"), version));
    }
    return statements;
  }

  private static int storedVersion(Session session) {
    Database database = session.database();
    if (session.dialect().workspace().tablesStartingWith(session, "schema_version").isEmpty()) {
      return 0;
    }
    int version =
        (int) session.number("select max(version) from " + database.work("schema_version"));
    if (version > VERSION) {
      throw SluiceException.invalid(
          "The work schema in '%s' has version %d, but this Sluice knows only %d. Upgrade Sluice"
              .formatted(database.name(), version, VERSION));
    }
    return version;
  }

  private static String naming(Database database, String statement) {
    return TABLE
        .matcher(statement)
        .replaceAll(table -> Matcher.quoteReplacement(database.work(table.group(1))));
  }

  /** What must follow a statement, if it makes a table. */
  private static Optional<String> publishable(Database database, String statement) {
    Matcher created = NEW_TABLE.matcher(statement);
    return created.lookingAt()
        ? database.dialect().workspace().publishable(database.workTable(created.group(1)))
        : Optional.empty();
  }

  private static List<String> script(int version) {
    String script = Resources.text(WorkSchema.class, "version-" + version + ".sql");
    return STATEMENT_END
        .splitAsStream(COMMENT.matcher(script).replaceAll("").strip())
        .filter(statement -> !statement.isEmpty())
        .toList();
  }
}
