package io.sluice.core.target.upsert;

import io.sluice.core.check.Asides;
import io.sluice.core.check.EarlierRows;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.check.Missing;
import io.sluice.core.check.TargetRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableColumn;
import io.sluice.core.plan.Keys;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.plan.SoftDelete;
import io.sluice.core.rows.SystemColumn;
import io.sluice.core.rows.staged.Extract;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.MissingRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares each row with the target row that has its key. */
record KeyMatch(PlannedStep load) implements Match {
  /** The column that says whether a row finds its target row marked as deleted. */
  static final String COMES_BACK = "sl_comes_back";

  private static final String OLD = "sl_old";

  @Override
  public Verdict usual() {
    return Verdict.UNCHANGED;
  }

  /** A row always has its key, so the target has no say in it. */
  @Override
  public Match forKeysAlone() {
    return new Match() {
      @Override
      public Verdict usual() {
        return Verdict.INSERT;
      }

      @Override
      public String action() {
        return Verdict.INSERT.letter(load.conversions());
      }
    };
  }

  @Override
  public String join(String mapped) {
    Keys keys = load.keys();
    List<String> names = load.quoted(columns().stream().map(TableColumn::name).toList());
    List<String> old = new ArrayList<>(Sql.named(names, Sql.numbered(OLD, names.size())));
    softDelete().ifPresent(soft -> old.add(soft.isToUnmark() + " as sl_marked"));
    return new TargetRows(load)
        .join(OLD, load.quoted(keys.names()), Sql.TRUE, keys.unique(), old, keys.values(), mapped);
  }

  @Override
  public List<String> joined() {
    return Stream.concat(
            Stream.of(OLD + ".sl_rows as sl_target_rows"),
            kept().stream().map(name -> comesBack() + " as " + name))
        .toList();
  }

  @Override
  public List<String> kept() {
    return softDelete().isPresent() ? List.of(COMES_BACK) : List.of();
  }

  @Override
  public String action() {
    Conversions conversions = load.conversions();
    List<String> changes =
        load.transform().filled().stream()
            .filter(filled -> load.plan().compared().contains(filled.name()))
            .map(filled -> filled.changes(OLD + filled.position(), conversions))
            .toList();
    return Verdict.against(
        TargetRows.found(OLD), Sql.or(Sql.or(changes), comesBack()), conversions);
  }

  @Override
  public String isNotable() {
    return SystemColumn.ACTION + " <> " + usual().sql();
  }

  /** An update keeps what it does not write. */
  @Override
  public String value(TableColumn column, String inserted) {
    boolean written =
        load.plan().updated().contains(column.name())
            || load.keys().names().contains(column.name());
    String leftAlone =
        written ? load.transform().find(column.name()).orElseThrow().isOmitted() : Sql.TRUE;
    if (softDelete().filter(soft -> soft.defaults().containsKey(column.name())).isPresent()) {
      leftAlone = Sql.not(comesBack());
    }
    return leftAlone.equals(Sql.FALSE)
        ? inserted
        : "case when %s then %s else %s end"
            .formatted(
                Sql.and(TargetRows.found(OLD), leftAlone),
                OLD + columns().indexOf(column),
                inserted);
  }

  @Override
  public List<MappedColumn> identity() {
    return load.keys().columns();
  }

  @Override
  public Missing findMissing(Session session, Extract extract, Asides asides) {
    Missing missing =
        load.deletesMissing()
            ? MissingRows.inSlice(session, load).find(session, extract, asides)
            : Missing.NONE;
    BlockedDeletes blocked = new BlockedDeletes(session, load);
    if (blocked.mayWait()) {
      blocked.setAside(missing.rows() > 0 && softDelete().isEmpty());
    }
    return missing;
  }

  @Override
  public void settle(Session session, JudgedRows delta, Extract extract, EarlierRows earlier) {
    if (extract.recycled() > 0) {
      earlier.rejectUnsure(session, delta);
    }
  }

  private List<TableColumn> columns() {
    return load.plan().target().columns();
  }

  private String comesBack() {
    return softDelete().isPresent() ? "(%s.sl_marked is true)".formatted(OLD) : Sql.FALSE;
  }

  private Optional<SoftDelete> softDelete() {
    return Optional.ofNullable(load.plan().softDelete());
  }
}
