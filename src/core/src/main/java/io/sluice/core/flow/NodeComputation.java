package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.Workspace;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.ledger.Note;
import io.sluice.core.ledger.RunDefinition;
import io.sluice.core.ledger.Scratch;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Computes one node into its table, within one transaction. The table is logged: computing it again
 * after a crash of the database could give later steps other rows than earlier ones had.
 */
final class NodeComputation implements NodeRecipe.Stored {
  private final NodeRecipe recipe;
  private final NodeScope scope;
  private final Session session;
  private final Workspace workspace;
  private final FlowStore store;
  private final boolean dryRun;
  private final Scratch tables;
  private final TableName table;

  NodeComputation(NodeRecipe recipe, RunDefinition run) {
    this.recipe = recipe;
    this.scope = recipe.scope();
    this.session = scope.session();
    this.workspace = session.dialect().workspace();
    this.store = new FlowStore(session);
    this.dryRun = run.request().mode().isDry();
    this.tables = SharedNodes.tablesOf(run.runId(), scope.node().name());
    this.table = tables.table(session.database(), "flow");
  }

  FlowStore.Computed run(Flows.FileChoice choice) {
    // Where DDL commits, an attempt that died has left its tables.
    tables.dropAll(session);
    workspace.prepareForSets(session);
    Source.File file = recipe.file().orElse(null);
    if (file == null) {
      return new FlowStore.Computed(
          recipe.feed().map(this::load).orElseGet(this::query),
          Map.of(),
          List.of(),
          unmatched().stream().map(text -> Note.count(text, text)).toList());
    }
    ChosenFiles chosen = choice.among(session, recipe.matching(file), file);
    List<Note> notes = new ArrayList<>();
    Relation rows =
        chosen.files().isEmpty()
            ? null
            : SourceFiles.whileUnchanged(
                chosen.files(),
                () -> {
                  Feed feed =
                      SourceFeed.ofFiles(
                          scope, chosen.files(), FileFormats.of(recipe.project().folder(), file));
                  Relation loaded = load(feed);
                  notes.addAll(feed.notes());
                  return loaded;
                });
    return new FlowStore.Computed(rows, chosen.hashes(), chosen.unsettled(), notes);
  }

  @Override
  public long firstValue(Operation.Sequence sequence) {
    return store.nextValue(recipe.mapping().name(), scope.node().name(), sequence.start());
  }

  @Override
  public Relation keyMasks(KeyMasks masks) {
    return masks.write(masksTable(), new MaskSecret(recipe.project(), session).get(dryRun));
  }

  private TableName masksTable() {
    return tables.table(session.database(), "masks");
  }

  /** What to say of the rows that found no match. */
  private List<String> unmatched() {
    Operation operation = scope.node().operation();
    if (operation instanceof Operation.Join join) {
      return new JoinNode(scope, join).dropped();
    }
    return operation instanceof Operation.TableLookup lookup
        ? new LookupNode(scope, lookup).misses()
        : List.of();
  }

  private Relation load(Feed feed) {
    FeedTable loader = new FeedTable(session, feed);
    boolean fromFile = recipe.file().isPresent();
    Optional<List<Ordering>> order = recipe.feedOrder();
    if (loader.arrivesTyped() && order.isEmpty()) {
      Relation rows = loader.load(table, Durability.LOGGED, fromFile);
      workspace.analyze(session, table);
      return rows;
    }
    TableName arrived = tables.table(session.database(), "feed");
    Relation rows = loader.load(arrived, Durability.FAST, fromFile);
    String query =
        order
            .map(keys -> new SetNodes(scope).ordered(rows.fields("i"), rows.as("i"), keys).query())
            .orElse("select * from " + rows.as("i"));
    workspace.createAs(session, table, query, Durability.LOGGED);
    workspace.analyze(session, table);
    workspace.drop(session, arrived);
    return new Relation(scope.syntax().table(table), feed.columns(), fromFile);
  }

  private Relation query() {
    scope.ordered().check(scope);
    Select select = recipe.select(this);
    long count = workspace.createAs(session, table, select.query(), Durability.LOGGED);
    workspace.analyze(session, table);
    Operation operation = scope.node().operation();
    if (operation instanceof Operation.TableLookup lookup && count != inputCount()) {
      throw new LookupNode(scope, lookup).severalMatches();
    }
    if ((operation instanceof Operation.Expression || operation instanceof Operation.Procedure)
        && count != inputCount()) {
      throw SluiceException.failed(
          "Its expressions must give one value for each row. To add or combine rows, use a 'sql' or 'aggregate' node.");
    }
    if (operation instanceof Operation.Mask) {
      workspace.drop(session, masksTable());
    }
    if (operation instanceof Operation.Sequence sequence && !dryRun) {
      store.advance(recipe.mapping().name(), scope.node().name(), firstValue(sequence) + count);
    }
    String stored = scope.syntax().table(table);
    return new Relation(
        stored, new Select(select.names(), "select * from " + stored).describe(session), false);
  }

  private long inputCount() {
    return session.number("select count(*) from " + scope.input().as("i"));
  }
}
