package io.sluice.core.target.history;

import io.sluice.core.check.Asides;
import io.sluice.core.check.EarlierRows;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.check.Missing;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.WorkTable;
import io.sluice.core.target.MissingRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Compares each row with the version of its key in which its time lies.
 *
 * @param isSound that a version {@code v} is of none of the {@link BrokenKeys}, which match no row
 * @param isImplied that a full extract speaks for a row, which then needs no mark
 */
record VersionMatch(VersionTable table, String isSound, String isImplied) implements Match {
  private static final String FOUND = "sl_version.sl_from is not null";

  @Override
  public Verdict usual() {
    return Verdict.UNCHANGED;
  }

  @Override
  public Match prepared(Session session) {
    WorkTable times = FullExtract.findTimes(session, table);
    return new VersionMatch(
        table,
        new BrokenKeys(table).find(session, "select sl_earliest from " + times),
        FullExtract.of(session, table)
            .map(
                full ->
                    Sql.and(
                        KeySlice.of(session, table).over(table.mappedKey()),
                        Sql.not(new Members(session, table).awaits(table.mappedKey(), full.at()))))
            .orElse(Sql.FALSE));
  }

  @Override
  public Match forKeysAlone() {
    return new VersionMatch(table, Sql.FALSE, isImplied);
  }

  @Override
  public String join(String mapped) {
    return "left join (select * from %s v where %s) sl_version on %s and %s"
        .formatted(
            table.versions(),
            isSound,
            Sql.equal(table.key("sl_version"), table.mappedKey()),
            table.covers("sl_version", table.time().value()));
  }

  @Override
  public List<String> joined() {
    return Sql.named(List.copyOf(columns().values()), kept());
  }

  @Override
  public List<String> kept() {
    return List.copyOf(columns().keySet());
  }

  @Override
  public String action() {
    return Verdict.against(
        FOUND,
        Sql.or(changes(table.tracked()), changes(table.overwritten())),
        table.load().conversions());
  }

  /** A row that changes nothing still tells that its version lasted until then. */
  @Override
  public String isNotable() {
    return Sql.or(
        SystemColumn.ACTION + " <> " + usual().sql(),
        Sql.and("sl_from <> " + table.time().value(), Sql.not(isImplied)));
  }

  /** A new version keeps what the row does not bring. */
  @Override
  public String value(TableColumn column, String inserted) {
    String lacks =
        table.load().transform().find(column.name()).map(MappedColumn::isOmitted).orElse(Sql.TRUE);
    return lacks.equals(Sql.FALSE) || !table.values().contains(column)
        ? inserted
        : "case when %s then %s else %s end"
            .formatted(Sql.and(FOUND, lacks), table.held(column), inserted);
  }

  @Override
  public List<MappedColumn> identity() {
    return table.load().keys().columns();
  }

  @Override
  public Missing findMissing(Session session, Extract extract, Asides asides) {
    Optional<FullExtract> full = FullExtract.of(session, table);
    if (full.isEmpty()) {
      return table.load().deletesMissing()
          ? new Missing(
              0, "", "delete_missing closed nothing, because the source has no rows with a time")
          : Missing.NONE;
    }
    return new MissingRows(
            table.load(),
            full.get()
                .candidates(
                    Sql.and(
                        Sql.noneNull(table.key("v")),
                        isSound,
                        Sql.not(
                            new Members(session, table).awaits(table.key("v"), full.get().at())))))
        .find(session, extract, asides);
  }

  @Override
  public void settle(Session session, JudgedRows delta, Extract extract, EarlierRows earlier) {
    KnownChanges known = new KnownChanges(session, table, delta);
    known.settle();
    if (!isSound.equals(Sql.TRUE)) {
      known.reject(
          Sql.not(isSound),
          "the versions that %s has for this key overlap, lack a start, or disagree with their current flag. Mend them, or set history.open_end if they end on a far date"
              .formatted(table.shape().name()));
    }
    if (table.history().openEnd() != null) {
      known.reject(
          "sl_at is not null and " + Sql.not(table.isBeforeOpenEnd("sl_at")),
          "the row's time is not before history.open_end");
    }
  }

  @Override
  public void conclude(Session session, JudgedRows delta) {
    boolean anyLate = new KnownChanges(session, table, delta).conclude();
    if (anyLate || table.load().deletesMissing()) {
      new Timeline(session, table, delta).create();
    }
  }

  /**
   * What the writes need to know of the version, by the names that the judged rows have it under.
   */
  private Map<String, String> columns() {
    Conversions conversions = table.load().conversions();
    Map<String, String> columns = new LinkedHashMap<>();
    Stream.concat(Stream.of("sl_from", "sl_to"), table.surrogate().stream())
        .forEach(name -> columns.put(name, "sl_version." + name));
    columns.put("sl_differs", changes(table.tracked()));
    columns.put("sl_overwrites", changes(table.overwritten()));
    for (TableColumn column : table.values()) {
      String inserted =
          table
              .load()
              .transform()
              .find(column.name())
              .map(mapped -> mapped.inserted(conversions))
              .orElse(column.knownDefault(conversions));
      if (!inserted.equals(table.brought(column))) {
        columns.put(table.brought(column), value(column, inserted));
      }
    }
    return columns;
  }

  private String changes(List<MappedColumn> columns) {
    return Sql.or(
        columns.stream()
            .map(column -> column.changes(table.held(column.column()), table.load().conversions()))
            .toList());
  }
}
