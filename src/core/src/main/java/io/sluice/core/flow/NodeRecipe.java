package io.sluice.core.flow;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Conversions;
import io.sluice.core.database.DatabaseException;
import io.sluice.core.input.file.ChosenFiles;
import io.sluice.core.input.file.FileFormats;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.input.jdbc.ForeignDatabase;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Operation;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.ProjectFolder;
import io.sluice.core.mapping.Repeatable;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.spi.source.SourceFile;
import java.util.List;
import java.util.Optional;

/** How one node's rows come about: from a {@link Feed}, or from a query over its inputs. */
record NodeRecipe(Project project, Mapping mapping, NodeScope scope) {

  /** What a node takes from the work schema. Describing a node needs no real values. */
  interface Stored {
    long firstValue(Operation.Sequence sequence);

    Relation keyMasks(KeyMasks masks);
  }

  /** The node's file options, if it reads files. */
  Optional<Source.File> file() {
    return scope.node().operation() instanceof Operation.Read read
            && read.source() instanceof Source.File file
        ? Optional.of(file)
        : Optional.empty();
  }

  /** The files that match. Without any, the node fails unless its readers are to be skipped. */
  List<SourceFile> matching(Source.File options) {
    List<SourceFile> files = SourceFiles.of(project, options);
    if (files.isEmpty() && options.ifMissing() == Source.IfMissing.ERROR) {
      throw SluiceException.failed(
          "No file matches " + options.path() + ". Put it there, or add 'if_missing: skip'.");
    }
    return files;
  }

  /** The feed of a {@code java} node, or of a source in another database. */
  Optional<Feed> feed() {
    Operation operation = scope.node().operation();
    if (operation instanceof Operation.Java java) {
      return Optional.of(new JavaFeed(scope, project, java.name()));
    }
    if (operation instanceof Operation.Read read) {
      return Optional.ofNullable(read.source().connection())
          .filter(connection -> !connection.equals(scope.session().database().name()))
          .map(connection -> foreign(connection, read.source()));
    }
    return Optional.empty();
  }

  /** The order to give a feed's rows; empty where they keep the one they arrive in. */
  Optional<List<Ordering>> feedOrder() {
    if (scope.node().operation() instanceof Operation.Read read) {
      return file().isPresent() ? Optional.empty() : Optional.of(read.orderBy());
    }
    return scope.node().repeatable() == Repeatable.NEVER
        ? Optional.of(List.of())
        : Optional.empty();
  }

  /** The query of a node that has no feed. */
  Select select(Stored stored) {
    Operation operation = scope.node().operation();
    RowNodes rows = new RowNodes(scope);
    SetNodes sets = new SetNodes(scope);
    if (operation instanceof Operation.Read read) {
      return read.source() instanceof Source.Query query
          ? new QueryNode(scope, query.sql()).select(read.orderBy())
          : sets.table((Source.Table) read.source(), read.orderBy());
    } else if (operation instanceof Operation.Filter filter) {
      return rows.filter(filter);
    } else if (operation instanceof Operation.Expression expression) {
      return rows.expressions(expression.columns());
    } else if (operation instanceof Operation.Procedure procedure) {
      return rows.expressions(procedure.columns());
    } else if (operation instanceof Operation.Route route) {
      return rows.route(route);
    } else if (operation instanceof Operation.Sequence sequence) {
      return rows.sequence(sequence, stored.firstValue(sequence));
    } else if (operation instanceof Operation.Normalize normalize) {
      return rows.normalize(normalize);
    } else if (operation instanceof Operation.Mask mask) {
      return rows.mask(mask, stored::keyMasks);
    } else if (operation instanceof Operation.Union) {
      return sets.union();
    } else if (operation instanceof Operation.Sort sort) {
      return sets.sort(sort);
    } else if (operation instanceof Operation.Rank rank) {
      return sets.rank(rank);
    } else if (operation instanceof Operation.Aggregate aggregate) {
      return sets.aggregate(aggregate);
    } else if (operation instanceof Operation.Join join) {
      return new JoinNode(scope, join).select();
    } else if (operation instanceof Operation.TableLookup lookup) {
      return new LookupNode(scope, lookup).select(mapping);
    }
    return new QueryNode(scope, ((Operation.Query) operation).sql()).select(List.of());
  }

  /** A stand-in for the node's rows. Reads headers and catalogs alone. */
  Relation describe() {
    Optional<Feed> feed = file().map(this::headers).or(this::feed);
    List<Column> columns = feed.map(Feed::columns).orElseGet(this::selected);
    Relation standIn = Relation.standIn(scope.conversions(), columns, file().isPresent());
    if (feed.isPresent()) {
      feedOrder()
          .ifPresent(
              order -> order.forEach(ordering -> standIn.fields("i").get(ordering.column())));
    }
    return standIn;
  }

  private List<Column> selected() {
    try {
      return select(new Undrawn(scope.conversions())).describe(scope.session());
    } catch (DatabaseException e) {
      throw e.kind() == SluiceException.Kind.TRANSIENT
          ? e
          : new SluiceException(
              SluiceException.Kind.INVALID, e.getMessage() + scope.ordered().advice(), e);
    }
  }

  private Feed headers(Source.File options) {
    List<SourceFile> files = ChosenFiles.settled(matching(options), options);
    if (files.isEmpty()) {
      throw SluiceException.failed(
          "No settled file matches "
              + options.path()
              + ", so the steps that depend on it are skipped.");
    }
    return SourceFeed.ofFiles(scope, files, FileFormats.of(project.folder(), options));
  }

  private Feed foreign(String connection, Source source) {
    ProjectFolder folder = project.folder();
    ForeignDatabase database =
        new ForeignDatabase(
            folder.settings().connection(connection, scope.node().origin()),
            folder.path(),
            project.plugins());
    String query =
        source instanceof Source.Table table
            ? database.tableQuery(table.table())
            : ((Source.Query) source).sql();
    return SourceFeed.ofDatabase(scope, database.source(query, scope.parameters().values(), null));
  }

  private record Undrawn(Conversions conversions) implements Stored {
    @Override
    public Relation keyMasks(KeyMasks masks) {
      return Relation.standIn(conversions, masks.columns(), false);
    }

    @Override
    public long firstValue(Operation.Sequence sequence) {
      return sequence.start();
    }
  }
}
