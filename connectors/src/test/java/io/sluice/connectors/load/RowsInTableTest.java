package io.sluice.connectors.load;

import io.sluice.connectors.testing.TestDatabase;
import io.sluice.core.check.RuleQuery;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableShape;
import io.sluice.core.plan.Checks;
import io.sluice.core.plan.RowsInTable;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules of a load also run over the rows that a table has, with no source or staging. */
class RowsInTableTest extends LoadCase {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.postgresql();
  }

  @Test
  void findsTheRowsThatBreakAConstraintOrADeclaredCheck() {
    sql(
        """
        create table t (id int primary key, boss int, code text, qty int);
        insert into t values (1, null, 'a', 1), (2, 1, 'b', -1), (3, 9, 'c', 1), (4, 1, 'c', 100);
        alter table t add constraint boss foreign key (boss) references t not valid;
        alter table t add constraint small check (qty < 100) not valid""");
    sluice.step(
        FILE_TO_T
            + ", checks: [{name: positive, condition: qty > 0}, {name: code, unique: [code]}]");

    String offenders = sluice.project().database("dw").read(this::offenders);

    assertRows(
        """
        select id, reason->>'check' from (%s) o, json_array_elements(('[' || substr(sl_reasons, 2) || ']')::json) reason
        order by 1, 2"""
            .formatted(offenders),
        "2|positive",
        "3|boss",
        "3|code",
        "4|code",
        "4|small");
  }

  private String offenders(Session session) {
    TableShape table = session.dialect().catalog().find(session, "t").orElseThrow();
    Checks checks =
        RowsInTable.checks(
            session, new Parameters(Map.of()), table, sluice.mapping().loadSteps().get(0).checks());
    return new RuleQuery(session.dialect(), checks, true).offenders("t");
  }
}
