package io.sluice.core.input.supply;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.NodeRows;
import io.sluice.core.flow.BadRow;
import io.sluice.core.flow.Flows;
import io.sluice.core.flow.Reentry;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Sql;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.core.step.WorkTable;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a flow's bad rows the fixes that stewards have made to the same rows before. A fixed row
 * passes the nodes after the one that rejected it, and takes the bad row's place.
 */
record FixedFlowRows(Execution execution, PlannedStep load, Flows.Output output) {

  /**
   * The output's query, with {@code sl_part} to order by, {@code sl_fix_id} and {@code
   * sl_fingerprint}.
   */
  String apply(Flows flows, Source.Flow node, ErrorStack stack) {
    Syntax syntax = load.syntax();
    Conversions conversions = load.dialect().conversions();
    List<String> values = new ArrayList<>();
    List<String> restored = new ArrayList<>();
    for (Column column : output.columns()) {
      String name = "c" + (values.size() + 1);
      values.add("o." + name);
      restored.add(conversions.restore("r." + name, column.type()));
    }
    String fingerprint = BadRow.fingerprint("o.sl_fault", syntax);
    String asComputed =
        "select %s, o.sl_row, 0 as sl_part, o.sl_file, o.sl_line, o.sl_gaps, o.sl_fault, %s as sl_fix_id, %s as sl_fingerprint from (%s) o"
            .formatted(
                Sql.list(values),
                load.noNumber(),
                output.hasBadRows() ? fingerprint : load.texts().none(),
                output.query());
    WorkTable fixes = load.table("refixed");
    if (!output.hasBadRows()
        || !stack.hasFixes()
        || !load.checksNewRows()
        || execution.commit(session -> fixes.fill(session, fixes(session, asComputed, stack)))
            == 0) {
      return asComputed;
    }
    Reentry reentry =
        flows.reentry(
            execution.attempt(),
            load.run(),
            node,
            output.sources(),
            load.scratch().within("fixes"));
    reentry.pass("select * from " + fixes, load.run().parameters());
    String isBad = "r.sl_fault is not null";
    // One that is still bad is stored as it was fixed, whichever node rejects it now.
    String asFixed =
        syntax.concat(
            List.of(
                BadRow.NODE.of(syntax, "f.node"),
                BadRow.VALUES.of(syntax, "f.row_values"),
                Sql.when("f.spellings is not null", BadRow.SPELLINGS.of(syntax, "f.spellings")),
                "r.sl_fault"));
    return """
        %s left join %s f on f.sl_entry = o.sl_row where f.sl_entry is null
        union all select %s, f.sl_entry, r.sl_row, f.file_path, f.file_line, r.sl_gaps, %s, %s, %s
        from %2$s f join %s r on r.sl_entry = f.sl_entry where %s"""
        .formatted(
            asComputed,
            fixes,
            Sql.list(restored),
            Sql.when(isBad, asFixed),
            Sql.when(isBad, "f.id"),
            Sql.when(isBad, "f.fingerprint"),
            reentry.results(),
            Sql.not(BadRow.DROPPED.isIn("r.sl_fault", syntax)));
  }

  private String fixes(Session session, String rows, ErrorStack stack) {
    WorkTable latest = load.table("nodefixes");
    latest.fill(session, new NodeRows(stack).fixes(session));
    return """
        select o.sl_row as sl_entry, f.id, f.node, f.row_values, f.spellings, f.malformed, f.fingerprint,
          o.sl_file as file_path, o.sl_line as file_line
        from (%s) o join %s f on f.fingerprint = substr(o.sl_fingerprint, 1, 32)
        where o.sl_fault is not null and %s"""
        .formatted(rows, latest, Sql.not(BadRow.TERMINATION.isIn("o.sl_fault", load.syntax())));
  }
}
