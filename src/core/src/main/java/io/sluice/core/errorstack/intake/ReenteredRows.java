package io.sluice.core.errorstack.intake;

import io.sluice.core.database.Column;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.errorstack.Batches;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.ErrorState;
import io.sluice.core.errorstack.NodeRows;
import io.sluice.core.flow.Flows;
import io.sluice.core.flow.Reentry;
import io.sluice.core.ledger.Leases;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.InputParameters;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.Fingerprints;
import io.sluice.core.sql.ParameterValue;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The open rows that a flow's nodes have rejected, after they have passed those nodes again. The
 * step sees what has come out in their place, while the stack keeps them as they were.
 */
public record ReenteredRows(PlannedStep load, ErrorStack stack) {

  /**
   * Passes the rows through the nodes, each with the parameters of the run that read it.
   *
   * @return the stack as it is afterwards
   */
  public ErrorStack reenter(Execution execution) {
    if (!(load.step().source() instanceof Source.Flow source)
        || !load.database().read(this::apply)) {
      return stack;
    }
    Flows flows = new Flows(execution.project(), execution.mapping(), load.run().parameters());
    Map<String, List<Column>> present =
        load.replays() ? flows.readableSources(load.database(), source) : Map.of();
    Reentry reentry =
        flows.reentry(
            execution.attempt(),
            load.run(),
            source,
            load.database().read(session -> new NodeRows(stack).sourceColumns(session, present)),
            load.scratch().within("open rows"));
    load.database()
        .read(session -> waitingByParameters(session, execution.mapping()))
        .forEach((parameters, waiting) -> reentry.pass(waiting, parameters));
    Optional<ErrorStack> after =
        execution.commit(
            session -> {
              table().fill(session, query(reentry));
              table().index(session, "sl_entry");
              return split(session);
            });
    return after.orElseGet(
        () -> new ReenteredRows(load, load.database().read(this::present)).reenter(execution));
  }

  /**
   * The open rows that meet a condition as the step takes them, with the stack's columns.
   *
   * @return what follows {@code from}
   */
  String open(Session session, String condition) {
    if (!load.plan().transform().takesBadRows()) {
      return stack.open(session, condition);
    }
    String shared = "id, arrival, batch, file_line, file_path, fingerprint";
    String others =
        "select %s, 0 as part, spellings, malformed, row_values from %s"
            .formatted(shared, stack.open(session, Sql.and(condition, "node is null")));
    return !apply(session)
        ? "(%s) e".formatted(others)
        : "(%s union all select %s, sl_part, null, sl_fault, sl_values from (select * from %s) e join %s r on sl_entry = id) e"
            .formatted(others, shared, stack.open(session, condition), table());
  }

  /** The order of those rows. */
  String order() {
    return load.plan().transform().takesBadRows() ? "arrival, id, part" : "arrival";
  }

  /** The condition on the stack for the open rows whose keys the nodes may now have shown. */
  public String newlyKeyed(Session session) {
    String unkeyed = Sql.or(NodeRows.IS_AT_NODE, "source_key is null");
    return load.plan().transform().takesBadRows()
            && needsKeys()
            && session.exists(stack.open(session, unkeyed))
        ? unkeyed
        : Sql.FALSE;
  }

  private boolean apply(Session session) {
    return load.plan().transform().takesBadRows()
        && (load.takesUpOpenRows() || needsKeys())
        && new NodeRows(stack).anyOpen(session);
  }

  private boolean needsKeys() {
    return !load.plan().keys().isEmpty() || load.unit().isPresent();
  }

  /** The queries for the rows that were read with the same values of what the flow uses. */
  private Map<Parameters, String> waitingByParameters(Session session, Mapping mapping) {
    Set<String> used = InputParameters.of(mapping, load.step(), load.syntax().lexicon());
    Map<Parameters, List<String>> batches = new LinkedHashMap<>();
    new Batches(stack)
        .parameters(session)
        .forEach(
            (batch, read) -> {
              Map<String, ParameterValue> values = new HashMap<>(load.run().parameters().values());
              used.stream()
                  .filter(read::containsKey)
                  .forEach(name -> values.put(name, read.get(name)));
              batches
                  .computeIfAbsent(new Parameters(values), key -> new ArrayList<>())
                  .add(batch.toString());
            });
    Map<Parameters, String> queries = new LinkedHashMap<>();
    batches.forEach(
        (parameters, numbers) ->
            queries.put(
                parameters,
                "select id as sl_entry, node, row_values, spellings, malformed, file_path, file_line from "
                    + stack.open(
                        session,
                        Sql.and(NodeRows.IS_AT_NODE, "batch in (" + Sql.list(numbers) + ")"))));
    return queries;
  }

  private String query(Reentry reentry) {
    return "select r.sl_entry, r.sl_row as sl_part, r.sl_fault, %s as sl_values, %s as sl_hash from %s r"
        .formatted(
            reentry.json("r"),
            Fingerprints.of(reentry.texts("r"), load.syntax()),
            reentry.results());
  }

  /**
   * A row that has become several gives way to them in the stack, since each has a key and a fate
   * of its own from here on. Empty if a steward has edited the stack since it was read.
   */
  private Optional<ErrorStack> split(Session session) {
    String several =
        "select sl_entry from %s group by sl_entry having count(*) > 1".formatted(table());
    String parts = "%s r where sl_entry in (%s)".formatted(table(), several);
    long count = load.isDryRun() ? 0 : session.number("select count(*) from " + parts);
    if (count == 0) {
      return Optional.of(stack);
    }
    Leases.lock(session, Leases.ofErrorStack(stack.mapping(), stack.step()));
    if (present(session).revision() != stack.revision()) {
      return Optional.empty();
    }
    String copied =
        "arrival, batch, state, run_id, last_run_id, file_path, file_line, reasons, checks, stored_at, changed_at";
    session.execute(
        """
        insert into %1$s (id, revision, row_values, fingerprint, %2$s)
        select %3$d + row_number() over (order by arrival, sl_part), 1, sl_values, sl_hash, %2$s
        from %1$s e join (select * from %4$s) r on sl_entry = id"""
            .formatted(stack.sql(session), copied, stack.reserveIds(session, count), parts));
    session.execute(
        "update %s set state = ?, last_run_id = ?, changed_at = ?, revision = revision + 1 where id in (%s)"
            .formatted(stack.sql(session), several),
        ErrorState.RESOLVED.label(),
        load.run().runId(),
        load.database().now());
    stack.changed(session);
    return Optional.of(present(session));
  }

  private ErrorStack present(Session session) {
    return load.errorStack(session).orElseThrow();
  }

  /** The same for a load and those {@linkplain PlannedStep#aside aside} from it. */
  private WorkTable table() {
    Scratch ofStep = Scratch.ofRun(load.run().runId()).within("reentered " + load.step().name());
    return new WorkTable(ofStep.table(load.database(), "rows"), load.dialect(), Durability.LOGGED);
  }
}
