package io.sluice.core.undo.journal;

import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.Syntax;
import io.sluice.core.errorstack.ErrorStack;
import io.sluice.core.errorstack.StackJournal;
import io.sluice.core.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table of the work schema in which a step's commits leave something for its next run. An undo
 * takes out the rows that the run has put in, and puts back those that it has taken out.
 *
 * @param condition which of a step's rows count
 * @param byStack whether it knows a step by {@code stack}, and not by {@code mapping} and {@code
 *     step_name}
 */
public record StateTable(String name, boolean byStack, String condition) {
  public static final StateTable POSITIONS = new StateTable("positions", false);
  public static final StateTable LOADED_FILES = new StateTable("loaded_files", false);

  public static final List<StateTable> ALL =
      List.of(
          LOADED_FILES,
          new StateTable("watermark_rows", false),
          POSITIONS,
          new StateTable("brought_keys", true),
          new StateTable("rekeyed_rows", true),
          // A message that was loaded has lost its body, and waits again once that is back.
          new StateTable("inbox", false, "body is not null"));

  private StateTable(String name, boolean byStack) {
    this(name, byStack, Sql.TRUE);
  }

  /** The SQL of the values that mark a step's rows, by column. Images leave them out. */
  public Map<String, String> owner(Session session, ErrorStack stack) {
    Syntax syntax = session.dialect().syntax();
    return new TreeMap<>(
        byStack
            ? Map.of("stack", StackJournal.tag(session, stack))
            : Map.of(
                "mapping", syntax.text(stack.mapping()), "step_name", syntax.text(stack.step())));
  }

  /** A step's rows, as what follows {@code from}. */
  public String from(Session session, ErrorStack stack) {
    Map<String, String> owner = owner(session, stack);
    return "%s where %s"
        .formatted(
            session.database().work(name),
            Sql.and(
                Sql.equal(List.copyOf(owner.keySet()), List.copyOf(owner.values())), condition));
  }

  /** All runs share the table of these images, since most change only a few rows. */
  Images images(Session session, ErrorStack stack, long write) {
    Set<String> owner = owner(session, stack).keySet();
    List<Column> columns =
        session
            .dialect()
            .catalog()
            .describe(session, "select * from " + session.database().work(name))
            .stream()
            .filter(column -> !owner.contains(column.name()))
            .toList();
    return Images.in(session, "u$_state_", name, columns, write, true);
  }
}
