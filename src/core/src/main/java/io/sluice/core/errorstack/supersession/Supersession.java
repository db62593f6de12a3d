package io.sluice.core.errorstack.supersession;

import io.sluice.core.check.Asides;
import io.sluice.core.check.MappedRows;
import io.sluice.core.database.Session;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.BroughtKeys;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.rows.staged.StagedRows;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the open rows that newer ones replace, so that an old row never overwrites a newer one, and
 * those that a full extract no longer has. For each it notes {@code by_row}, the first staged row
 * that replaces it, if any does, and {@code heir_row}, a new row with the same values, which takes
 * over its id if it is bad too.
 */
final class Supersession {
  /** MariaDB reads the replaced rows again for each staged one, unless they have an index. */
  private static final long FEW_ROWS = 10;

  private final PlannedStep load;
  private final Extract extract;
  private final ErrorStack stack;
  private final String open;
  private final String arrivals;
  private final WorkTable echoes;

  Supersession(PlannedStep load, Extract extract, ErrorStack stack, boolean anyDiscarded) {
    this.load = load;
    this.extract = extract;
    this.stack = stack;
    this.open = earlier(load.syntax().holdsOften(ErrorState.IS_OPEN));
    this.arrivals =
        "(select sl_row, %s as sl_by, %s as sl_key from %s m where sl_error_id is null)"
            .formatted(
                Sql.when(Sql.not(new Asides(false, anyDiscarded).isFiltered(load)), "sl_row"),
                load.plan().keys().rowKey(),
                new MappedRows(load).relation());
    this.echoes = load.table("echoes");
  }

  /** Fills the table, and says whether it has any rows. */
  boolean find(Session session) {
    if (!load.strategy().hasErrorStack() || !session.exists(earlier(ErrorState.IS_OPEN) + " e")) {
      return false;
    }
    List<String> replaced = new ArrayList<>();
    boolean full = load.clears() || (load.outdatesMissing() && extract.read() > 0);
    if (load.replacesOpenRows() && (full || !load.hasSemanticKey())) {
      replaced.add(byNewRows(session, full));
    }
    BroughtKeys brought = new BroughtKeys(stack, load.plan().keys().names());
    if (brought.anyRekeyed(session)) {
      replaced.add(
          "select id as error_id, %1$s as by_row, %1$s as heir_row from (%2$s) o"
              .formatted(load.noNumber(), brought.overtaken(session)));
      if (extract.recycled() > 0 && !load.hasSemanticKey()) {
        replaced.add(byLaterOpenRows());
      }
    }
    WorkTable table = Asides.replacedRows(load);
    long rows = replaced.isEmpty() ? 0 : table.fill(session, earliest(replaced));
    if (rows > FEW_ROWS) {
      table.index(session, "error_id");
    }
    return rows > 0;
  }

  /** The rows that this execution has itself committed are no older than the rest of it. */
  private String earlier(String isOpen) {
    return "(select id, batch, row_key, source_key, %s as fingerprint from %s where %s and batch <> %d)"
        .formatted(
            sameRow("fingerprint", "file_path"),
            load.syntax().table(stack.table()),
            isOpen,
            extract.batch());
  }

  private String byNewRows(Session session, boolean full) {
    echoes.fill(session, echoes());
    // The same values make another key where a parameter feeds it and had another value.
    String alike =
        "(select * from %s e where %s)"
            .formatted(
                open,
                Sql.and(
                    new Batches(stack)
                        .readWith(
                            session, load.plan().keys().parameters(), load.run().parameters()),
                    // Without a key, the same values in another slice are another row.
                    load.keys().isEmpty() ? isInSlice() : Sql.TRUE));
    String matches = earliest(List.of(byKey(), bySourceKey(alike), byValues(alike)));
    if (!full) {
      return "select * from (%s) m where by_row is not null".formatted(matches);
    }
    // A row that is filtered, or waits in line, supersedes nothing, but it does bring its key
    // again.
    String gone = Sql.and(Sql.or("m.error_id is null", isFilteredOut(session)), isInSlice());
    return "select e.id as error_id, by_row, heir_row from %s e left join (%s) m on m.error_id = e.id where %s"
        .formatted(
            open, matches, Sql.or(gone, load.hasSemanticKey() ? Sql.FALSE : "by_row is not null"));
  }

  /**
   * A target that is replaced whole has no place for a row that the filter now drops, unless it is
   * dropped only because the filter has other values than when the row was read.
   */
  private String isFilteredOut(Session session) {
    String filter = load.step().filter();
    return load.clears() && filter != null
        ? new Batches(stack)
            .readWith(
                session,
                SqlText.of(filter, load.syntax().lexicon()).parameters(),
                load.run().parameters())
        : Sql.FALSE;
  }

  /** Open rows of different runs can share a key once one of them has got a new one. */
  private String byLaterOpenRows() {
    return """
        select e.id as error_id, min(later.sl_row) as by_row, %1$s as heir_row from %2$s e join (
          select o.row_key, o.batch, min(m.sl_row) as sl_row from %3$s m join %2$s o on o.id = m.sl_error_id
          where not m.sl_filtered group by o.row_key, o.batch) later
        on later.row_key = e.row_key and later.batch > e.batch group by e.id"""
        .formatted(load.noNumber(), open, new MappedRows(load).relation());
  }

  private String isInSlice() {
    return OpenSlice.applies(load)
        ? "e.id in (select sl_error_id from %s)".formatted(new OpenSlice(load).table())
        : Sql.TRUE;
  }

  private static String earliest(List<String> matches) {
    return "select error_id, min(by_row) as by_row, min(heir_row) as heir_row from (%s) matches group by error_id"
        .formatted(String.join("\nunion all\n", matches));
  }

  /**
   * What is equal for rows with the same values, and from the same file where that feeds the key.
   */
  private String sameRow(String fingerprint, String file) {
    return load.plan().keys().byFile() ? load.texts().key(List.of(fingerprint, file)) : fingerprint;
  }

  /** The new rows that may have an open row's values. Only theirs are hashed. */
  private String echoes() {
    String sourceKey = load.plan().keys().sourceKey();
    return """
        select a.sl_by, a.sl_key, s.sl_source_key, s.sl_hash from (
          select sl_row, %s as sl_source_key, %s as sl_hash from %s staged
          where sl_error_id is null and %s) s
        join %s a on a.sl_row = s.sl_row"""
        .formatted(
            sourceKey,
            sameRow(StagedRows.fingerprint(load), "sl_file"),
            StagedRows.inOrder(load),
            Sql.or(
                extract.fixed() > 0 ? "sl_fix_id is not null" : Sql.FALSE,
                "%s in (select source_key from %s e)".formatted(sourceKey, open)),
            arrivals);
  }

  // New rows are grouped first, or a key that many rows share would be matched many times over.
  private String byKey() {
    return """
        select e.id as error_id, a.by_row, %s as heir_row from (
          select sl_key, min(sl_by) as by_row from %s a where sl_key in (select row_key from %s e) group by sl_key) a
        join %s e on e.row_key = a.sl_key"""
        .formatted(load.noNumber(), arrivals, open, open);
  }

  private String bySourceKey(String alike) {
    return """
        select e.id, case when e.row_key is null then a.by_any else a.by_keyless end, %s from (
          select sl_source_key, min(sl_by) as by_any, min(case when sl_key is null then sl_by end) as by_keyless
          from %s group by sl_source_key) a
        join %s e on e.source_key = a.sl_source_key"""
        .formatted(load.noNumber(), echoes, alike);
  }

  /** Identical rows pair off in their order. */
  private String byValues(String alike) {
    return """
        select e.id, a.by_row, h.sl_by from (
          select id, fingerprint, row_number() over (partition by fingerprint order by id) as nth
          from %1$s e where %2$s) e
        join (select sl_hash, min(sl_by) as by_row from %3$s group by sl_hash) a on a.sl_hash = e.fingerprint
        left join (
          select sl_hash, sl_by, row_number() over (partition by sl_hash order by sl_by) as nth
          from %3$s where sl_by is not null) h on h.sl_hash = e.fingerprint and h.nth = e.nth"""
        .formatted(
            alike,
            extract.fixed() > 0
                ? Sql.TRUE
                : "source_key in (select sl_source_key from %s)".formatted(echoes),
            echoes);
  }
}
