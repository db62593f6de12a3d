package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.Syntax;
import io.sluice.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Columns that were loaded as text, for the database to convert.
 *
 * @param wanted the same columns, with the types that they are to have
 */
record TypedTexts(NodeScope scope, List<Field> loaded, List<Column> wanted) {

  List<Field> converted() {
    return IntStream.range(0, loaded.size())
        .mapToObj(i -> new Field(wanted.get(i).name(), wanted.get(i).type(), value(i)))
        .toList();
  }

  String anyMisfit() {
    return Sql.or(toConvert().mapToObj(this::misfits).toList());
  }

  /** The reasons of a row with values that do not convert. */
  String reasons(Function<Column, Fault> faults) {
    Syntax syntax = scope.syntax();
    List<String> reasons = new ArrayList<>(List.of(syntax.text("")));
    toConvert()
        .forEach(
            i ->
                reasons.add(
                    Sql.when(misfits(i), faults.apply(wanted.get(i)).with(syntax, message(i)))));
    return syntax.concat(reasons);
  }

  /** What is wrong with the first such value of a row. */
  String firstMessage() {
    return toConvert()
        .mapToObj(i -> " when %s then %s".formatted(misfits(i), message(i)))
        .collect(Collectors.joining("", "case", " end"));
  }

  private String message(int index) {
    Syntax syntax = scope.syntax();
    Column column = wanted.get(index);
    return syntax.concat(
        List.of(
            syntax.text(column.name() + " = '"),
            "substr(%s, 1, 200)".formatted(loaded.get(index).sql()),
            syntax.text("' " + column.type().complaint())));
  }

  private IntStream toConvert() {
    return IntStream.range(0, loaded.size()).filter(this::needsConverting);
  }

  private boolean needsConverting(int index) {
    return !loaded.get(index).type().equals(wanted.get(index).type());
  }

  private String value(int index) {
    Field field = loaded.get(index);
    return needsConverting(index)
        ? scope.conversions().convert(field.sql(), field.type(), wanted.get(index).type())
        : field.sql();
  }

  private String misfits(int index) {
    String text = loaded.get(index).sql();
    return Sql.and(
        wanted.get(index).type().kind() == Kind.TEXT
            ? text + " is not null"
            : "trim(" + text + ") <> ''",
        "(" + value(index) + ") is null");
  }
}
