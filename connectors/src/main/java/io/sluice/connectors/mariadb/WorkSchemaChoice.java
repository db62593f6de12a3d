package io.sluice.connectors.mariadb;

import io.sluice.core.Digests;
import io.sluice.core.SluiceException;
import io.sluice.core.database.Connector;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.MappingReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Names the work schema of a project that names none. It is {@code DATABASE_sluice}, because all
 * databases of a server would share {@code sluice}. A project that has its runs there keeps it.
 * Those do not say which database they loaded, so that is judged by their targets, once.
 *
 * @param session has {@code sluice} as its work schema
 */
record WorkSchemaChoice(Session session, List<String> mappings) {
  private static final String SHARED = Connector.USUAL_WORK_SCHEMA;
  private static final String KEEPERS = "kept_by";
  private static final int LONGEST_NAME = 64;
  private static final int HASH_DIGITS = 8;

  /** A table that a run in the shared schema has loaded, if that run was this database's. */
  private record Target(TableName table, boolean wasWritten, boolean isNewer) {}

  private enum Verdict {
    RAN_HERE,
    RAN_ELSEWHERE,
    UNCLEAR
  }

  String name() {
    String database = session.first("select database()", row -> row.getString(1)).orElse(null);
    if (database == null || isKeeper(database)) {
      return SHARED;
    }
    if (has(ownSchema(database), "run_log") || !has(SHARED, "step_log") || !ranInShared(database)) {
      return ownSchema(database);
    }
    session.execute(
        "create table if not exists %s (database_name varchar(64) primary key) collate %s"
            .formatted(work(KEEPERS), "utf8mb4_bin"));
    session.execute("insert ignore into " + work(KEEPERS) + " values (?)", database);
    return SHARED;
  }

  private static String ownSchema(String database) {
    String suffix = "_" + SHARED;
    int room = LONGEST_NAME - suffix.length();
    return database.length() <= room
        ? database + suffix
        : database.substring(0, room - HASH_DIGITS)
            + Digests.shortHash(database, HASH_DIGITS)
            + suffix;
  }

  private boolean ranInShared(String database) {
    Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
    for (String mapping :
        session.list("select distinct mapping from " + work("run_log"), row -> row.getString(1))) {
      verdicts.add(verdict(mapping, database));
    }
    if (verdicts.contains(Verdict.UNCLEAR) && !verdicts.contains(Verdict.RAN_HERE)) {
      throw undecided(database);
    }
    return verdicts.contains(Verdict.RAN_HERE);
  }

  private Verdict verdict(String mapping, String database) {
    List<Target> targets;
    try {
      // A mapping that the project lacks may have been renamed, or be another's on this database.
      targets =
          targets(mapping).stream()
              .filter(
                  target -> mappings.contains(mapping) || target.table().schema().equals(database))
              .toList();
    } catch (SluiceException e) {
      if (e instanceof DatabaseException) {
        throw e;
      }
      return mappings.contains(mapping) ? Verdict.UNCLEAR : Verdict.RAN_ELSEWHERE;
    }
    if (targets.isEmpty()) {
      return Verdict.RAN_ELSEWHERE;
    }
    List<String> rivals = rivals(database, targets);
    if (rivals.stream().anyMatch(this::isKeeper)) {
      return Verdict.RAN_ELSEWHERE;
    }
    boolean fits =
        targets.stream().anyMatch(target -> hasRows(target.table()))
            || targets.stream().noneMatch(target -> target.wasWritten() || target.isNewer());
    if (fits && rivals.isEmpty()) {
      return Verdict.RAN_HERE;
    }
    return !fits && (!rivals.isEmpty() || targets.stream().allMatch(Target::isNewer))
        ? Verdict.RAN_ELSEWHERE
        : Verdict.UNCLEAR;
  }

  /** The targets of a mapping's last run, as this connection finds them. */
  private List<Target> targets(String mapping) {
    Optional<String> text =
        session.first(
            "select mapping_text from %s where mapping = ? order by started_at desc limit 1"
                .formatted(work("run_log")),
            row -> row.getString(1),
            mapping);
    return MappingReader.reread(mapping, text.orElseThrow()).loadSteps().stream()
        .flatMap(step -> session.dialect().catalog().find(session, step.target()).stream())
        .map(TableShape::name)
        .map(
            table ->
                new Target(
                    table,
                    session.exists(
                        work("step_log")
                            + " where mapping = ? and rows_inserted + rows_updated + rows_unchanged > 0",
                        mapping),
                    session.exists(
                        "information_schema.tables where table_schema = ? and table_name = ? and create_time > (select max(started_at) from %s where mapping = ?)"
                            .formatted(work("run_log")),
                        table.schema(),
                        table.name(),
                        mapping)))
        .toList();
  }

  /**
   * The other databases that have tables of these names with rows, and no work schema of theirs.
   */
  private List<String> rivals(String database, List<Target> targets) {
    List<String> names =
        targets.stream()
            .map(Target::table)
            .filter(table -> table.schema().equals(database))
            .map(TableName::name)
            .toList();
    return session.list("show databases", row -> row.getString(1)).stream()
        .filter(
            other -> !other.equals(database) && names.stream().allMatch(name -> has(other, name)))
        .filter(other -> !has(ownSchema(other), "run_log"))
        .filter(other -> names.stream().anyMatch(name -> hasRows(new TableName(other, name))))
        .toList();
  }

  private SluiceException undecided(String database) {
    return SluiceException.invalid(
        "The work schema '%s' has runs, and it is unclear whether they loaded the database '%s'. In sluice.yaml, write 'work_schema: %s' if they did, and 'work_schema: %s' if not"
            .formatted(SHARED, database, SHARED, ownSchema(database)));
  }

  private boolean isKeeper(String database) {
    return has(SHARED, KEEPERS)
        && session.exists(work(KEEPERS) + " where database_name = ?", database);
  }

  private boolean has(String schema, String table) {
    return session.exists(
        "information_schema.tables where table_schema = ? and table_name = ?", schema, table);
  }

  private boolean hasRows(TableName table) {
    return session.exists(session.dialect().syntax().table(table));
  }

  private String work(String table) {
    return session.database().work(table);
  }
}
