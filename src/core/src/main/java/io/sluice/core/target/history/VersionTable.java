package io.sluice.core.target.history;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.MappedColumn;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The columns of a history table by their roles, and the names that they go by in its SQL. A key is
 * {@code sl_k0, …} everywhere, and a change's time is {@code sl_at}.
 *
 * @param name where the versions are: the target or, in a dry run, a stand-in for it
 */
record VersionTable(PlannedStep load, History history, TableName name) {
  /** The verdicts on the rows that are changes to the history, whether or not they show in it. */
  static final List<Verdict> ACCEPTED =
      List.of(Verdict.UPDATE, Verdict.INSERT, Verdict.DELETE, Verdict.UNCHANGED);

  static String isAccepted() {
    return Verdict.isAny(ACCEPTED.toArray(Verdict[]::new));
  }

  TableShape shape() {
    return load.plan().target();
  }

  /** The column {@code from}, which a row fills with its time. */
  MappedColumn time() {
    return load.transform()
        .find(history.column(shape(), "from", history.from()).name())
        .orElseThrow();
  }

  /** The columns that a row's versions share. */
  List<MappedColumn> entity() {
    MappedColumn time = time();
    return load.keys().columns().stream().filter(column -> !column.equals(time)).toList();
  }

  List<String> key() {
    return Sql.numbered("sl_k", entity().size());
  }

  List<String> key(String alias) {
    return Sql.of(alias, key());
  }

  String sameKey(String alias, String other) {
    return Sql.equal(key(alias), key(other));
  }

  /**
   * The constant by which the work schema knows the table and its key, or something that belongs to
   * them.
   */
  String id(String... part) {
    List<String> names =
        Stream.of(
                Stream.of(shape().name().toString()),
                load.keys().names().stream().sorted(),
                Stream.of(part))
            .flatMap(Function.identity())
            .toList();
    return load.syntax().text(Digests.shortHash(Json.write(names), 16));
  }

  String keyText(String alias) {
    return keyText(key(alias));
  }

  String keyText(List<String> key) {
    return load.texts()
        .keyOf(key, entity().stream().map(column -> column.column().type()).toList());
  }

  /** Where a mapped or judged row has its key. */
  List<String> mappedKey() {
    return entity().stream().map(MappedColumn::value).toList();
  }

  /** A mapped or judged row's key and time, under their names here. */
  String keyAndTime() {
    return "%s, %s as sl_at".formatted(Sql.list(Sql.named(mappedKey(), key())), time().value());
  }

  /** The judged rows that meet a condition, with {@link #keyAndTime}. */
  String changes(JudgedRows delta, String condition) {
    return "(select judged.*, %s from %s judged where %s)"
        .formatted(keyAndTime(), delta.table(), condition);
  }

  /** The names under {@code overwrite}, whether or not the step fills them. */
  List<String> overwrittenNames() {
    return history.overwrite().stream()
        .map(written -> history.column(shape(), "overwrite", written).name())
        .toList();
  }

  List<MappedColumn> overwritten() {
    return mapped(overwrittenNames());
  }

  /** The columns in which another value makes another version. */
  List<MappedColumn> tracked() {
    List<MappedColumn> overwritten = overwritten();
    return mapped(load.plan().compared()).stream()
        .filter(column -> !overwritten.contains(column))
        .toList();
  }

  /** What a version has beside its key, its times and what the database draws for it. */
  List<TableColumn> values() {
    return shape().columns().stream()
        .filter(
            column ->
                load.transform().find(column.name()).isPresent()
                    ? load.plan().updated().contains(column.name())
                    : column.hasKnownDefault())
        .toList();
  }

  /**
   * Where a judged row has one of the values: its own or, if it lacks that, the version's before
   * it.
   */
  String brought(TableColumn column) {
    return load.transform()
        .find(column.name())
        .filter(mapped -> mapped.omission() == MappedColumn.Omission.NEVER)
        .map(MappedColumn::value)
        .orElse("sl_kept" + shape().columns().indexOf(column));
  }

  /** Where a version has it. */
  String held(TableColumn column) {
    return "sl_held" + shape().columns().indexOf(column);
  }

  /** That two rows differ in one of these columns, given where each has them. */
  String differ(
      List<MappedColumn> columns,
      Function<TableColumn, String> one,
      Function<TableColumn, String> other) {
    return Sql.or(
        columns.stream()
            .map(MappedColumn::column)
            .map(
                column ->
                    load.conversions()
                        .differ(one.apply(column), other.apply(column), column.type()))
            .toList());
  }

  /** Where a version has its surrogate key, if the table has one. */
  List<String> surrogate() {
    return Sql.numbered("sl_id", shape().primaryKey().size());
  }

  /**
   * The versions: {@code sl_from}, {@code sl_to}, which is null at an open end, the keys and the
   * {@link #held} values. Those that last no time are left out.
   */
  String versions() {
    Syntax syntax = load.syntax();
    String from = syntax.quote(time().name());
    String to = syntax.quote(history.endColumns(shape()).get(0).name());
    List<String> columns =
        new ArrayList<>(
            Sql.named(load.quoted(entity().stream().map(MappedColumn::name).toList()), key()));
    columns.add(from + " as sl_from");
    columns.add(Sql.when(isBeforeOpenEnd(to), to) + " as sl_to");
    columns.addAll(Sql.named(load.quoted(shape().primaryKey()), surrogate()));
    values().forEach(column -> columns.add(syntax.quote(column.name()) + " as " + held(column)));
    columns.add(
        history.endColumns(shape()).stream()
                .skip(1)
                .findFirst()
                .map(
                    current ->
                        load.conversions()
                            .differ(
                                syntax.quote(current.name()),
                                flag(
                                    load.conversions(),
                                    current,
                                    Sql.and(to + " is not null", isBeforeOpenEnd(to))),
                                current.type()))
                .orElse(Sql.FALSE)
            + " as sl_misflagged");
    return "(select %s from %s where %s)"
        .formatted(Sql.list(columns), syntax.table(name), Sql.not(from + " >= " + to));
  }

  /** That a time lies in the version with this alias. */
  String covers(String alias, String time) {
    String end = alias + ".sl_to";
    return "%s.sl_from <= %s and %s"
        .formatted(alias, time, load().syntax().lastsBeyond(end + " is null", end, time));
  }

  String isBeforeOpenEnd(String time) {
    return history.openEnd() == null ? Sql.TRUE : time + " < " + literal(history.openEnd());
  }

  /** A constant of the times' type. */
  String literal(String time) {
    return load.conversions().literal(time, time().column().type());
  }

  /**
   * What the columns {@code to} and {@code current} hold, by their names, for an end that is null
   * where it is open.
   */
  Map<String, String> ending(String end) {
    List<TableColumn> columns = history.endColumns(shape());
    Map<String, String> values = new LinkedHashMap<>();
    values.put(
        columns.get(0).name(),
        history.openEnd() == null
            ? end
            : "coalesce(%s, %s)".formatted(end, literal(history.openEnd())));
    columns.stream()
        .skip(1)
        .forEach(
            current ->
                values.put(
                    current.name(), flag(load.conversions(), current, end + " is not null")));
    return values;
  }

  static String flag(Conversions conversions, TableColumn current, String hasEnded) {
    SqlType type = current.type();
    List<String> spelled =
        type.kind() == SqlType.Kind.BOOLEAN
            ? List.of("false", "true")
            : type.kind().isNumber() ? List.of("0", "1") : List.of("N", "Y");
    return "case when %s then %s else %s end"
        .formatted(
            hasEnded,
            conversions.literal(spelled.get(0), type),
            conversions.literal(spelled.get(1), type));
  }

  private List<MappedColumn> mapped(List<String> names) {
    return names.stream()
        .filter(load.plan().updated()::contains)
        .flatMap(column -> load.transform().find(column).stream())
        .toList();
  }
}
