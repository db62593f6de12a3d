package io.sluice.core.plan;

import io.sluice.core.database.SqlType;
import io.sluice.core.database.Syntax;
import io.sluice.core.database.TableColumn;
import io.sluice.core.database.TableShape;
import io.sluice.core.mapping.AsOf;
import io.sluice.core.sql.Sql;
import io.sluice.core.sql.SqlText;
import io.sluice.spi.yaml.Origin;
import java.util.List;
import java.util.Optional;

/**
 * What {@code as_of} adds to a lookup's join. Each version stands for the time up to the start of
 * the next, so that a row meets one at most, even where they overlap.
 */
final class VersionJoin {
  private final Planning planning;
  private final TableColumn from;
  private final TableColumn to;
  private final SqlType type;
  private final Optional<Integer> input;
  private final String time;
  private final String shown;

  VersionJoin(Planning planning, InputScope inputs, TableShape table, AsOf asOf, Origin origin) {
    this.planning = planning;
    this.from = Planning.column(table, asOf.from(), origin.at("from"), "as_of");
    this.to = Planning.column(table, asOf.to(), origin.at("to"), "as_of");
    if (!(from.type().kind().hasDate() || from.type().kind().isNumber())
        || from.type().kind() != to.type().kind()) {
      throw origin.invalid(
          "as_of: %s and %s must have one type, a date, a timestamp or a number, but they are %s and %s. Look the rows up in a view that casts them."
              .formatted(from.name(), to.name(), from.type().sql(), to.type().sql()));
    }
    this.input = asOf.input().map(name -> inputs.require(name, origin.at("at"), "as_of"));
    if (input.isPresent()) {
      this.type =
          AsOf.comparedAs(
              planning.session(),
              from.type(),
              inputs.typedColumns().contains(input.get())
                  ? inputs.value(input.get()).type()
                  : planning.conversions().text());
      this.time = "(" + inputs.as(input.get(), type).sql() + ")";
      this.shown = inputs.arrived(input.get());
    } else {
      Variants values = planning.variants(asOf.at(), origin.at("at"));
      SqlType given = planning.typeOfParameter(asOf.at().substring(1), origin);
      this.type = AsOf.comparedAs(planning.session(), from.type(), given);
      this.time =
          "(" + planning.conversions().convert(values.choose(SqlText::toString), given, type) + ")";
      this.shown = planning.conversions().asText(values.choose(SqlText::toString), given);
    }
  }

  Optional<Integer> input() {
    return input;
  }

  TableColumn from() {
    return from;
  }

  /** A row's time as a message shows it. */
  String shown() {
    return shown;
  }

  /** The query for some columns of the versions among what follows {@code from}. */
  String rows(List<String> columns, List<String> match, String rows) {
    Intervals versions =
        new Intervals(
            match,
            compared(planning.syntax().quote(from.name()), from),
            compared(planning.syntax().quote(to.name()), to));
    return "select %s, %s as sl_from, %s as sl_to, %s as sl_has_next, %s as sl_next, %s as sl_reach, %s as sl_reaches_on from %s and %s"
        .formatted(
            Sql.list(columns),
            versions.from(),
            versions.to(),
            versions.hasNext(),
            versions.nextStart(),
            versions.reach(),
            versions.reachesOn(),
            rows,
            versions.lasts());
  }

  /** That a row of the table holds for some time. */
  String lasts() {
    return new Intervals(
            List.of(), planning.syntax().quote(from.name()), planning.syntax().quote(to.name()))
        .lasts();
  }

  /** That a row meets the version with this alias. */
  String meets(String alias) {
    Syntax syntax = planning.syntax();
    return String.join(
        " and ",
        syntax.hasBegun(alias + ".sl_from", time),
        syntax.lastsBeyond("not %s.sl_has_next".formatted(alias), alias + ".sl_next", time),
        syntax.lastsBeyond(
            "%1$s.sl_to is null or %1$s.sl_reaches_on".formatted(alias),
            "case when %1$s.sl_reach > %1$s.sl_to then %1$s.sl_reach else %1$s.sl_to end"
                .formatted(alias),
            time));
  }

  /** How many versions a row has found, where 2 stands for several; null for none. */
  String matches(String alias) {
    return "case when %s then 2 when %s.sl_has_next is not null then 1 end"
        .formatted(overlaps(alias), alias);
  }

  /** That a row's time is not before a value of {@link #from}. */
  String isNotBefore(String start) {
    return "%s >= %s".formatted(time, compared(start, from));
  }

  private String overlaps(String alias) {
    return "(%1$s.sl_reaches_on or %2$s < %1$s.sl_reach)".formatted(alias, time);
  }

  private String compared(String value, TableColumn column) {
    return column.type().kind() == type.kind()
        ? value
        : "(" + planning.conversions().convert(value, column.type(), type) + ")";
  }
}
