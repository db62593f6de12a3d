package io.sluice.connectors.postgresql;

import io.sluice.connectors.sql.StandardTargetWriter;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableColumn.Fill;
import io.sluice.core.database.TableShape;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

final class PostgresTargetWriter extends StandardTargetWriter {
  // A key that is NOT VALID stays: added again as it was, it would not check the new rows.
  private static final String FOREIGN_KEYS =
      """
      select format('alter table %s drop constraint %I', conrelid::regclass, conname),
        format('alter table %1$s add constraint %2$I %3$s; comment on constraint %2$I on %1$s is %4$L',
          conrelid::regclass, conname, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint'))
      from pg_constraint
      where conrelid = ?::regclass and contype = 'f' and confrelid <> conrelid
        and conparentid = 0 and convalidated
      order by oid""";

  private static final String SEQUENCE =
      """
      select s.seqrelid::regclass::text, s.seqincrement
      from pg_attribute a
      left join pg_attrdef f on f.adrelid = a.attrelid and f.adnum = a.attnum
      join pg_sequence s on s.seqrelid in (
        select objid from pg_depend
        where refobjid = a.attrelid and refobjsubid = a.attnum and deptype = 'i'
        union all
        select refobjid from pg_depend where classid = 'pg_attrdef'::regclass and objid = f.oid)
      where a.attrelid = ?::regclass and a.attname = cast(? as name)""";

  // A role that may only use the sequence cannot see a restart that nothing has drawn from yet.
  private static final String NEXT_VALUE_BY_USE =
      """
      select coalesce(pg_sequence_last_value(seqrelid)::numeric + seqincrement, seqstart)
      from pg_sequence where seqrelid = ?::regclass and has_sequence_privilege(seqrelid, 'usage')""";

  private record Suspended(String drop, String add) {}

  private record Sequence(String name, long step) {}

  PostgresTargetWriter(Syntax syntax) {
    super(syntax);
  }

  /** A column that is always generated takes explicit values on insert, but not on update. */
  @Override
  protected Set<String> touchyColumns(Session session, TableShape target) {
    return target.columns().stream()
        .filter(column -> column.fill() == Fill.IDENTITY)
        .map(TableColumn::name)
        .collect(Collectors.toSet());
  }

  @Override
  public long insert(Session session, TableShape target, List<String> columns, String rows) {
    return session.execute(insertInto(target, columns) + " overriding system value " + rows);
  }

  @Override
  public OptionalLong insertAndCopy(
      Session session, TableShape target, List<String> columns, String rows, String copy) {
    return copying(
        session,
        target,
        insertInto(target, columns) + " overriding system value " + rows + " returning *",
        copy);
  }

  @Override
  public OptionalLong updateAndCopy(
      Session session,
      TableShape target,
      List<String> key,
      List<String> columns,
      String rows,
      String copy) {
    return columns.isEmpty() || !Collections.disjoint(columns, touchyColumns(session, target))
        ? OptionalLong.empty()
        : copying(
            session, target, update(target, columns, rows, sameKey(key)) + " returning t.*", copy);
  }

  /** A rule cannot return what it has written. */
  private OptionalLong copying(Session session, TableShape target, String write, String copy) {
    return session.exists(
            "pg_rewrite where ev_class = ?::regclass and ev_type <> '1'",
            syntax.table(target.name()))
        ? OptionalLong.empty()
        : OptionalLong.of(
            session.execute("with sl_written as (%s) %s sl_written".formatted(write, copy)));
  }

  @Override
  public void lock(Session session, TableShape target, String condition) {
    session.execute("lock table " + syntax.table(target.name()) + " in exclusive mode");
  }

  @Override
  public void checkDeferredConstraints(Session session) {
    session.execute("set constraints all immediate; set constraints all deferred");
  }

  @Override
  public Runnable suspendForeignKeys(Session session, TableShape target) {
    String table = syntax.table(target.name());
    session.execute("lock table " + table + " in access exclusive mode");
    List<Suspended> keys =
        session.list(FOREIGN_KEYS, row -> new Suspended(row.getString(1), row.getString(2)), table);
    alter(session, keys.stream().map(Suspended::drop).toList());
    return () -> alter(session, keys.stream().map(Suspended::add).toList());
  }

  @Override
  public boolean sequenceIsBehind(Session session, TableShape target, String column) {
    return session
        .first(
            SEQUENCE,
            row -> new Sequence(row.getString(1), row.getLong(2)),
            syntax.table(target.name()),
            column)
        .flatMap(
            sequence ->
                nextValue(session, sequence)
                    .map(next -> reaches(session, target, column, next, sequence.step())))
        .orElse(false);
  }

  private static Optional<BigDecimal> nextValue(Session session, Sequence sequence) {
    if (session.number("select has_sequence_privilege(?, 'select')::int", sequence.name()) == 0) {
      return session.first(NEXT_VALUE_BY_USE, row -> row.getBigDecimal(1), sequence.name());
    }
    return session.first(
        "select last_value::numeric + is_called::int * %s from %s"
            .formatted(sequence.step(), sequence.name()),
        row -> row.getBigDecimal(1));
  }

  /** A table cannot be altered while checks on it are pending. */
  private void alter(Session session, List<String> statements) {
    if (!statements.isEmpty()) {
      checkDeferredConstraints(session);
      statements.forEach(session::execute);
    }
  }
}
