package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tables with nearly as many columns as their database allows. */
abstract class WideTablesContract extends LoadCase {
  /** The columns of the widest table that is to load, beside its key. */
  abstract int width();

  String text() {
    return "text";
  }

  @Test
  void upsertsAndRecyclesTheRowsOfAWideTable() {
    sql("create table t (id int primary key, %s)".formatted(each(i -> "c" + i + typeOf(i))));
    sluice.csv(
        "id," + each(i -> "c" + i),
        row(1, "1"),
        row(2, "2"),
        row(3, "x\u001f\u001e1"),
        row(4, "77"));
    sluice.step(UPSERT + ", errors: {recycle: true}");
    assertStep(sluice.run(), "warning read=4 inserted=2 rejected=2");
    assertThat(sluice.errors().get(0).values())
        .containsEntry("c1", "x\u001f\u001e1")
        .containsEntry("c10", "31.03.2024")
        .containsEntry("c11", "3");

    sluice.fix("id=3", "c1=3");
    sluice.csv("id," + each(i -> "c" + i), row(1, "1"), row(2, "5"));
    assertStep(
        sluice.run(), "warning read=2 recycled=2 inserted=1 updated=1 unchanged=1 rejected=1");
    assertRows(
        "select id, c1, c10, c%d from t order by id".formatted(width()),
        "1|1|2024-03-31|1",
        "2|5|2024-03-31|2",
        "3|3|2024-03-31|3");
  }

  /** Most are text, because a statement with a thousand conversions takes seconds to plan. */
  private String typeOf(int column) {
    return switch (column % 100) {
      case 1 -> column == 1 ? " int check (c1 < 10)" : " int";
      case 10 -> " date";
      case 11 -> " smallint not null";
      default -> " " + text();
    };
  }

  private String row(int id, String first) {
    return id + "," + each(i -> i == 1 ? first : i % 100 == 10 ? "31.03.2024" : String.valueOf(id));
  }

  String each(IntFunction<String> column) {
    return IntStream.rangeClosed(1, width()).mapToObj(column).collect(Collectors.joining(","));
  }
}
