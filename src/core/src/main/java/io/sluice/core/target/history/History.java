package io.sluice.core.target.history;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Match;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Strategy;
import io.sluice.core.plan.Planner;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.target.Statements;
import io.sluice.core.target.TargetStrategy;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every version of a key, each for its interval of time. To the planner and the checks it is
 * an update whose key includes the time.
 *
 * @param at an input column or a parameter; the other names are the target's, as typed
 * @param openEnd what {@code to} holds in a version that has not ended; null for a null
 * @param overwrite the columns that take the newest value in all versions
 */
public record History(
    String at,
    String from,
    String to,
    @Nullable String current,
    @Nullable String openEnd,
    List<String> overwrite,
    Origin origin)
    implements TargetStrategy {
  private static final String KEYWORD = "history";

  /** Reads the key {@code history}. */
  public static final class Reader implements Strategy.Reader {
    @Override
    public String keyword() {
      return KEYWORD;
    }

    @Override
    public List<String> keys() {
      return List.of(KEYWORD);
    }

    @Override
    public Strategy read(Section step) {
      Section history =
          step.required(KEYWORD).section("at", "from", "to", "current", "open_end", "overwrite");
      if (!step.has("key")) {
        throw step.required("strategy")
            .invalid(
                "'history' needs 'key': the columns that all versions of a row share. Add it.");
      }
      return new History(
          history.required("at").text().strip(),
          history.required("from").text(),
          history.required("to").text(),
          history.optional("current", Value::text),
          history.optional("open_end", Value::text),
          history.or("overwrite", columns -> columns.oneOrMore(Value::text), List.of()),
          history.origin());
    }
  }

  @Override
  public String keyword() {
    return KEYWORD;
  }

  @Override
  public void check(LoadStep step, Strategy.Faults faults) {
    String invalid = "'%s' is invalid with 'strategy: history'. %s";
    faults.refuse(
        step.clearTarget(),
        invalid.formatted(
            "clear_target",
            "To close the versions of keys that the input lacks, use 'delete_missing'."),
        "clear_target");
    faults.refuse(
        !step.deleteBy().isEmpty(),
        invalid.formatted(
            "set", "A missing key's version is closed, and stays in the table. Remove it."),
        "delete_missing",
        "set");
    faults.refuse(
        !step.insertOnly().isEmpty(),
        invalid.formatted(
            "insert_only", "For a column that is to make no version, use 'ignore_changes'."),
        "insert_only");
    faults.refuse(
        step.errors().semanticKey() != null,
        invalid.formatted(
            "semantic_key",
            "No row has to wait, since a fixed one takes its place in time. Remove it."),
        "errors",
        "semantic_key");
    faults.refuse(
        step.checks().stream().anyMatch(DeclaredCheck.Unique.class::isInstance),
        invalid.formatted(
            "unique",
            "A row's versions share their values, so give the table a unique index on its current rows instead."),
        "checks");
  }

  @Override
  public boolean matchesByKey() {
    return true;
  }

  /** Input columns are found by their letters and digits, so no database's quotes are needed. */
  @Override
  public Optional<Strategy.Time> time() {
    return Optional.of(
        new Strategy.Time(
            from, at.matches(":\\w+") ? at : at.replaceAll("[^\\p{L}\\p{N}_]|^(?=\\d)", "_")));
  }

  @Override
  public List<Column> ownColumns(SqlType time, SqlType flag) {
    return Stream.concat(
            Stream.of(new Column(to, time)),
            Stream.ofNullable(current).map(name -> new Column(name, flag)))
        .toList();
  }

  @Override
  public TableShape asRowsSeeIt(Session session, LoadStep step, TableShape target) {
    return new TargetView(this, step, target).shape(session);
  }

  @Override
  public Map<String, String> openEnd(Conversions conversions, TableShape target) {
    List<TableColumn> ends = endColumns(target);
    SqlType time = ends.get(0).type();
    Map<String, String> values = new LinkedHashMap<>();
    values.put(
        ends.get(0).name(),
        openEnd == null ? conversions.nullOf(time) : conversions.literal(openEnd, time));
    ends.stream()
        .skip(1)
        .forEach(flag -> values.put(flag.name(), VersionTable.flag(conversions, flag, Sql.FALSE)));
    return values;
  }

  @Override
  public Match classify(PlannedStep load) {
    return new VersionMatch(versions(load), Sql.TRUE, Sql.FALSE);
  }

  @Override
  public Statements statements(JudgedRows delta) {
    return new HistoryStatements(versions(delta.load()), delta);
  }

  /** The target column that an option names. */
  TableColumn column(TableShape target, String option, String written) {
    return Planner.column(target, written, origin.at(option), "history." + option);
  }

  /** The columns that say whether a version has ended, and that no row fills. */
  List<TableColumn> endColumns(TableShape target) {
    return Stream.concat(
            Stream.of(column(target, "to", to)),
            Stream.ofNullable(current).map(name -> column(target, "current", name)))
        .toList();
  }

  private VersionTable versions(PlannedStep load) {
    return new VersionTable(load, this, load.plan().targetRows());
  }
}
