package io.sluice.workers.faults;

import io.sluice.connectors.testing.KillableServer;
import io.sluice.connectors.testing.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A database that is loaded. */
enum Target {
  POSTGRESQL(
      """
      create function refuse() returns trigger language plpgsql as
        $$ begin if new.id = 33 then raise 'unlucky'; end if; return new; end $$;
      create trigger refuse before insert on guarded for each row execute function refuse()"""),
  DUCKDB(""),
  MARIADB(Target.SIGNAL),
  MYSQL(Target.SIGNAL),
  SQLITE(
      """
      create trigger refuse before insert on guarded when new.id = 33
      begin select raise(abort, 'unlucky'); end""");

  private static final String SIGNAL =
      """
      create trigger refuse before insert on guarded for each row
      begin if new.id = 33 then signal sqlstate '45000' set message_text = 'unlucky'; end if; end""";

  private final String trigger;

  Target(String trigger) {
    this.trigger = trigger;
  }

  /** Makes the table {@code guarded} refuse a row. Empty where there are no triggers. */
  String trigger() {
    return trigger;
  }

  /** Sets the targets' draws from one seed apart. */
  int place() {
    return List.of(values()).indexOf(this);
  }

  boolean isServer() {
    return this != DUCKDB && this != SQLITE;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String urlPrefix() {
    return "jdbc:%s:".formatted(label());
  }

  Optional<KillableServer> startServer(Path folder) {
    return switch (this) {
      case POSTGRESQL -> Optional.of(PostgresServer.killable(folder));
      case MARIADB -> Optional.of(KillableServer.mariadb(folder));
      case MYSQL -> Optional.of(KillableServer.mysql(folder));
      case DUCKDB, SQLITE -> Optional.empty();
    };
  }
}
