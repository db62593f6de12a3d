package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.ledger.StandIns;
import io.sluice.core.mapping.Source;
import io.sluice.core.rows.RowLoader;
import io.sluice.spi.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node can do only while it is computed, within one transaction. */
final class NodeRun {

  private final Session session;
  private final Scratch tables;
  private final RunDefinition run;
  private final Flows.FileChoice choice;
  private final List<Note> notes = new ArrayList<>();
  private final Set<TableName> made = new LinkedHashSet<>();
  private ChosenFiles files = new ChosenFiles(List.of(), Map.of(), List.of());

  NodeRun(Session session, Scratch tables, RunDefinition run, Flows.FileChoice choice) {
    this.session = session;
    this.tables = tables;
    this.run = run;
    this.choice = choice;
    // Where DDL commits, an attempt that died has left its tables.
    tables.dropAll(session);
    workspace().prepareForSets(session);
  }

  String runId() {
    return run.runId();
  }

  boolean isDryRun() {
    return run.request().mode().isDry();
  }

  /** Where a table's rows are read: in a dry run, perhaps as an earlier step would leave them. */
  TableName rowsOf(TableName table) {
    return StandIns.rowsOf(session, run, table);
  }

  void note(Note note) {
    notes.add(note);
  }

  void choose(Source source, List<SourceFile> found) {
    files = choice.among(session, source, found);
  }

  List<SourceFile> files() {
    return files.files();
  }

  /** The SQL of one of the node's tables. */
  String table(String purpose) {
    return session.dialect().syntax().table(tables.table(session.database(), purpose));
  }

  /** Makes a table from a query, and returns its row count. */
  long fill(String purpose, String query, Durability durability) {
    long rows = workspace().createAs(session, make(purpose), query, durability);
    analyze(purpose);
    return rows;
  }

  void analyze(String purpose) {
    workspace().analyze(session, make(purpose));
  }

  /**
   * Makes a table of a {@link Relation}'s form, and numbers the rows that it is given.
   *
   * @param rows gives the canonical texts of each row's columns and tags, and may reuse the array
   */
  Relation load(
      String purpose,
      List<Column> columns,
      List<Tag> tags,
      Durability durability,
      Consumer<Consumer<@Nullable String[]>> rows) {
    Conversions conversions = session.dialect().conversions();
    List<Column> stored = new ArrayList<>();
    columns.forEach(
        column -> stored.add(new Column(Relation.physical(stored.size()), column.type())));
    tags.forEach(tag -> stored.add(new Column(tag.column(), tag.type(conversions))));
    stored.add(new Column("sl_row", conversions.bigint()));
    TableName table = make(purpose);
    workspace().create(session, table, stored, durability);
    @Nullable String[] row = new String[stored.size()];
    AtomicLong count = new AtomicLong();
    new RowLoader(session, table, stored)
        .load(
            sink ->
                rows.accept(
                    values -> {
                      System.arraycopy(values, 0, row, 0, row.length - 1);
                      row[row.length - 1] = Long.toString(count.incrementAndGet());
                      sink.add(row);
                    }));
    analyze(purpose);
    return new Relation(table(purpose), columns, tags);
  }

  /** Reads committed rows on a second connection, as this one may be busy with a bulk load. */
  void stream(String query, Consumer<Stream<List<@Nullable String>>> reader) {
    session
        .database()
        .read(
            second -> {
              session.dialect().locks().tie(second, session);
              second.stream(
                  query,
                  rows ->
                      reader.accept(
                          rows.map(
                              row -> {
                                session.throwIfCancelled();
                                return row;
                              })));
              return true;
            });
  }

  /** Drops all tables but that of the node's rows; null stands for nothing to read. */
  FlowStore.Computed end(@Nullable Relation rows) {
    made.stream()
        .filter(
            table -> rows == null || !rows.from().equals(session.dialect().syntax().table(table)))
        .forEach(table -> workspace().drop(session, table));
    return new FlowStore.Computed(rows, files.hashes(), files.unsettled(), notes);
  }

  private TableName make(String purpose) {
    TableName table = tables.table(session.database(), purpose);
    made.add(table);
    return table;
  }

  private Workspace workspace() {
    return session.dialect().workspace();
  }
}
