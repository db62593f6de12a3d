package io.sluice.connectors.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.StepNotes;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of rows that find no match in a flow. */
abstract class FlowLookupContract extends LoadCase {
  private static final String LOOKUP =
      """
      flow:
        f: {file: a.csv, types: {id: integer, qty: integer}}
        priced: {from: f, lookup: {table: product, match: {code: code}, return: [price, maker], required: %s}}
      """;

  @BeforeEach
  void tables() {
    sql(
        """
        create table product (code varchar(9), price int, maker int); insert into product values ('a', 5, 1), ('c', 0, 1);
        create table maker (id int, name varchar(9)); insert into maker values (1, 'One'), (2, 'Two');
        create table t (id int primary key, qty int, price int, name varchar(9), sk int)""");
    sluice.csv("id,code,qty", "1,a,2", "2,b,3", "3,c,4");
  }

  @Test
  void aMissIsRejectedAndPassesTheSameNodesOnceItHasAMatch() {
    sluice.define(
        LOOKUP.formatted(true)
            + """
              made: {from: priced, lookup: {table: maker, match: {id: maker}, return: [name]}}
              total: {from: made, expression: {qty: qty * price}}
              paid: {from: total, route: {free: qty = 0}}
              g: {from: paid.default, sequence: {column: sk, start: 7}}
            steps: {name: s, source: {flow: g}, target: t, strategy: incremental_update}
            """);

    assertStep(sluice.run(), "warning read=2 inserted=1 rejected=1");
    assertErrors("2,b,3 lookup");
    sql("insert into product values ('b', 10, 2)");
    assertStep(sluice.replay(), "success recycled=1 inserted=1");
    assertRows("select * from t order by id", "1|10|5|One|7", "2|30|10|Two|8");
  }

  @Test
  void aMissStopsAStepWhoseFlowNeedsAllRows() {
    sluice.define(
        LOOKUP.formatted(true)
            + """
              g: {from: priced, aggregate: {id: min(id), price: sum(price)}}
            steps: {name: s, source: {flow: g}, target: t}
            """);

    assertThat(sluice.run().message()).contains("node 'g'", "a.csv, line 3");
    assertThat(sluice.traced().get(0).why()).contains("has no row with code=b");
    sql("insert into product values ('b', 10, 2)");
    sluice.run();
    assertRows("select price from t", "15");
  }

  @Test
  void otherMissesAndTheRowsThatAJoinDropsAreCounted() {
    sluice.define(
        LOOKUP.formatted(false)
            + """
              makers: {table: maker}
              g: {join: [priced, makers], match: {maker: id}}
            steps: {name: s, source: {flow: g}, target: t}
            """);

    assertStep(sluice.run(), "success read=2 inserted=2");
    assertThat(
            sluice
                .project()
                .database("dw")
                .<List<Note>>read(
                    session -> new StepNotes(session, sluice.runId()).byStep().get("s")))
        .filteredOn(note -> note.kind() == Note.Kind.COUNT)
        .map(Note::text)
        .hasSize(3)
        .anyMatch(text -> text.startsWith("The lookup priced missed 1 row"))
        .contains(
            "The join g dropped 1 row of priced, for which makers has no match.",
            "The join g dropped 1 row of makers, for which priced has no match.");
  }
}
