package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Database;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.SqlType.Kind;
import io.sluice.core.database.TableShape;
import io.sluice.core.database.Workspace.Durability;
import io.sluice.core.input.TextSource;
import io.sluice.core.input.jdbc.ForeignDatabase;
import io.sluice.core.mapping.Ordering;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.mapping.Source;
import io.sluice.core.project.Project;
import io.sluice.core.sql.Lexicon;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table or a query, in the target's database or another. */
record TableNode(Source source, List<Ordering> orderBy, List<String> optional) implements Node {

  private static final SqlType ANY_DECIMAL = SqlType.of(Kind.DECIMAL, "decimal");

  @Override
  public Optional<Source> reads() {
    return Optional.of(source);
  }

  @Override
  public Collection<String> sqlWithParameters() {
    return source.querySql().stream().toList();
  }

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.STAGED);
  }

  @Override
  public Order order(@Nullable Lexicon lexicon) {
    return orderBy.isEmpty() ? Order.NONE : Order.OWN;
  }

  /** Another database's numbers arrive as text where they may not fit any type here. */
  @Override
  public boolean leavesUntyped(String column, Database database) {
    return otherThan(database).isPresent()
        && database.dialect().conversions().holding(ANY_DECIMAL).kind() == Kind.TEXT;
  }

  @Override
  public Select select(NodeScope scope) {
    Optional<String> other = otherThan(scope.session().database());
    if (other.isPresent()) {
      Relation rows = copy(scope, open(scope, other.get()));
      return scope.order().of(rows.fields("i"), rows.as("i"), orderBy);
    }
    if (source.querySql().isPresent()) {
      return new UserQuery(scope, source.querySql().get()).select(orderBy);
    }
    TableShape table = scope.table(source.tableName().orElseThrow());
    return scope
        .order()
        .of(scope.fields(table, "t"), scope.syntax().table(table.name()) + " t", orderBy);
  }

  private Relation copy(NodeScope scope, TextSource rows) {
    List<Column> columns =
        rows.columns().stream()
            .map(column -> new Column(column.name(), scope.conversions().holding(column.type())))
            .toList();
    Intake intake = intake(scope, columns, List.of());
    return scope.run() == null ? intake.withoutRows() : intake.load(Durability.FAST, rows);
  }

  private Optional<String> otherThan(Database database) {
    return Optional.ofNullable(source.connection()).filter(name -> !name.equals(database.name()));
  }

  private TextSource open(NodeScope scope, String connection) {
    Project project = scope.flow().project();
    ForeignDatabase database =
        new ForeignDatabase(
            project.folder().settings().connection(connection, scope.node().origin()),
            project.folder().path(),
            project.plugins());
    String query =
        source.querySql().orElseGet(() -> database.tableQuery(source.tableName().orElseThrow()));
    return database.source(query, scope.flow().parameters().values(), null);
  }
}
