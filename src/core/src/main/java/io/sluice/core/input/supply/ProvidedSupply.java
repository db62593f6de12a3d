package io.sluice.core.input.supply;

import io.sluice.core.database.Database;
import io.sluice.core.database.Parameters;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.ProvidedSource;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.ledger.Status;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.plan.SourceShape;
import io.sluice.core.position.SourcePositions;
import io.sluice.core.step.Execution;
import io.sluice.core.step.PlannedStep;
import io.sluice.spi.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source of a kind that a plugin brings. Once it is fetched, it is read as a file is. */
final class ProvidedSupply implements Supply {
  private final ProvidedSource source;
  private final LoadStep step;
  private @Nullable Supply fetched;

  ProvidedSupply(ProvidedSource source, LoadStep step) {
    this.source = source;
    this.step = step;
  }

  @Override
  public Optional<Nothing> prepare(Execution execution) {
    List<SourceFile> files =
        execution
            .attempt()
            .commit(
                session ->
                    new SourcePositions(execution)
                        .read(session, source.source(), rows -> asFiles(rows).hasKey(execution)))
            .files();
    fetched = asFiles(files);
    return files.isEmpty()
        ? Optional.of(new Nothing(Status.SKIPPED, source.name() + " has no rows"))
        : Optional.empty();
  }

  @Override
  public SourceShape shape(Session session, TableShape target) {
    return (fetched == null ? asFiles(List.of(source.header())) : fetched).shape(session, target);
  }

  @Override
  public List<ColumnProfile> profiles(
      Database targetDatabase, TableShape target, Map<String, SqlType> types) {
    return Objects.requireNonNull(fetched).profiles(targetDatabase, target, types);
  }

  @Override
  public long stage(Execution execution, PlannedStep load) {
    return Objects.requireNonNull(fetched).stage(execution, load);
  }

  @Override
  public String description() {
    return source.name();
  }

  private Supply asFiles(List<SourceFile> files) {
    return new FileSupply(
            source.project(), step, source.source().values(), new Parameters(Map.of()))
        .only(files);
  }
}
