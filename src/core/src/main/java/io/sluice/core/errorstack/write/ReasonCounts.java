package io.sluice.core.errorstack.write;

import io.sluice.core.check.JudgedRows;
import io.sluice.core.check.Verdict;
import io.sluice.core.database.Session;
import io.sluice.core.ledger.StepLog;
import io.sluice.core.plan.Rule;
import io.sluice.core.plan.Texts;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.PlannedStep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How many rejected rows have each set of reasons. There are few such sets, however many rows. */
record ReasonCounts(PlannedStep load, Map<String, Long> rowsByFaults) {

  /** The commonest sets are looked up, rather than put together for each row. */
  private static final int MOST_SPELLED_OUT = 20;

  static ReasonCounts of(Session session, JudgedRows delta, String condition) {
    Map<String, Long> counts = new HashMap<>();
    session.forEach(
        "select sl_faults, count(*) from %s where %s group by sl_faults"
            .formatted(delta.table(), Sql.and(Verdict.isAny(Verdict.REJECTED), condition)),
        row -> counts.put(row.getString(1), row.getLong(2)));
    return new ReasonCounts(delta.load(), counts);
  }

  /** The stack's {@code checks} for a rejected row of the delta. */
  String checks() {
    Texts texts = load.texts();
    List<Rule> broken =
        broken().stream().map(rule -> rule.where(rule.isMarked(), rule.message())).toList();
    StringBuilder common = new StringBuilder();
    rowsByFaults.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MOST_SPELLED_OUT)
        .forEach(
            set -> {
              String labels =
                  broken.stream()
                      .filter(rule -> set.getKey().contains(rule.mark()))
                      .map(Rule::label)
                      .collect(Collectors.joining());
              common.append(
                  " when %s then %s"
                      .formatted(
                          texts.literal(set.getKey()),
                          texts.literal("[" + labels.substring(1) + "]")));
            });
    String any = texts.jsonArray(Rule.collect(broken, texts, rule -> texts.literal(rule.label())));
    return common.isEmpty() ? any : "case sl_faults%s else %s end".formatted(common, any);
  }

  /** Adds them to the audit trail. */
  void record(Session session) {
    StepLog log = new StepLog(load.run().runId(), load.run().mapping(), load.step().name());
    broken()
        .forEach(rule -> log.countRejected(session, rule.kindName(), rule.name(), rowsOf(rule)));
  }

  private List<Rule> broken() {
    return load.plan().rules().stream().filter(rule -> rowsOf(rule) > 0).toList();
  }

  private long rowsOf(Rule rule) {
    return rowsByFaults.entrySet().stream()
        .filter(entry -> entry.getKey().contains(rule.mark()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
