package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Session;
import io.sluice.core.database.TableName;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.ledger.Note;
import io.sluice.core.mapping.Watermark;
import io.sluice.core.position.Positions.Stored;
import io.sluice.core.step.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the position that a run may go on from. One that was taken over something else would pass
 * over rows that were never read, so it stops the step unless the run is {@code --full}.
 *
 * @param basis of this run
 */
record Claiming(
    Execution execution,
    Positions.Kind kind,
    Basis basis,
    @Nullable List<String> per,
    SourceDatabase source) {

  Claim claim() {
    List<Stored> all =
        execution
            .database()
            .read(
                session ->
                    new Positions(session, execution.run().mapping(), execution.step().name(), kind)
                        .all());
    List<Stored> matching = new ArrayList<>();
    List<Stored> others = new ArrayList<>();
    List<Integer> obsolete = new ArrayList<>();
    for (Stored stored : all) {
      Optional<String> change = change(stored);
      if (change.isPresent()) {
        requireFull("%s has changed since the last run".formatted(change.get()));
        obsolete.add(stored.scope());
      } else {
        (hasTheseValues(stored.basis()) ? matching : others).add(stored);
      }
    }
    if (matching.size() > 1) {
      requireFull("'per' no longer keeps apart what it did");
      matching.forEach(stored -> obsolete.add(stored.scope()));
    } else if (matching.size() == 1) {
      Stored found = matching.get(0);
      return new Claim(found.scope(), basis, found.basis(), found.mark(), obsolete);
    } else if (per == null && !others.isEmpty()) {
      if (!isFull()) {
        throw otherValues(Objects.requireNonNull(others.get(0).basis()));
      }
      others.forEach(stored -> obsolete.add(stored.scope()));
    }
    int next = all.stream().mapToInt(Stored::scope).max().orElse(-1) + 1;
    return new Claim(next, basis, null, null, obsolete);
  }

  /** What there is to say about a claim with the run. */
  static Optional<Note> remark(Claim claim) {
    return Optional.ofNullable(claim.earlier())
        .filter(earlier -> !earlier.filter().equals(claim.basis().filter()))
        .map(
            earlier ->
                Note.count(
                    "filter changed",
                    "The filter has changed, and meets only the rows that were not read before. `run --full` reads all"));
  }

  private Optional<String> change(Stored stored) {
    Watermark watermark = execution.step().watermark();
    Mark mark = stored.mark();
    if (watermark != null
        && mark != null
        && InputNames.find(List.of(mark.column()), name -> name, watermark.column()).isEmpty()) {
      return Optional.of("its column, which was %s,".formatted(mark.column()));
    }
    Basis earlier = stored.basis();
    if (earlier == null) {
      return Optional.empty();
    }
    if (!isSameTable(execution.database()::read, earlier.target(), basis.target())) {
      return Optional.of("the target, which was %s,".formatted(earlier.target()));
    }
    if (!earlier.connection().equals(basis.connection())) {
      return Optional.of("the source's connection");
    }
    if (!isSameTable(source, earlier.table(), basis.table())) {
      return Optional.of(
          "the source, which was %s,"
              .formatted(Objects.requireNonNullElse(earlier.table(), "a query")));
    }
    if (!earlier.selection().equals(basis.selection())) {
      return Optional.of(kind == Positions.Kind.ONCE ? "the sheet" : "the source's query");
    }
    boolean sameParameters =
        per == null
            ? basis.parameters().keySet().containsAll(earlier.parameters().keySet())
            : earlier.parameters().keySet().containsAll(per);
    return sameParameters
        ? Optional.empty()
        : Optional.of("the set of parameters that choose the rows");
  }

  private boolean hasTheseValues(@Nullable Basis earlier) {
    return earlier == null
        || (per == null ? basis.parameters().keySet() : per)
            .stream()
                .allMatch(
                    name ->
                        Objects.equals(
                            earlier.parameters().get(name), basis.parameters().get(name)));
  }

  private static boolean isSameTable(
      SourceDatabase database, @Nullable String one, @Nullable String other) {
    if (one == null || other == null || one.equals(other)) {
      return Objects.equals(one, other);
    }
    return database
        .ask(
            session ->
                resolve(session, one)
                    .filter(name -> resolve(session, other).equals(Optional.of(name))))
        .isPresent();
  }

  static Optional<TableName> resolve(Session session, String written) {
    return session.dialect().catalog().find(session, written).map(TableShape::name);
  }

  private void requireFull(String why) {
    if (!isFull()) {
      throw SluiceException.failed(
          "%s: %s, so what was read before says nothing about these rows. Undo that, or run once with --full, which reads all rows: first remove those that the target must not get twice"
              .formatted(kind.key(), why));
    }
  }

  private SluiceException otherValues(Basis earlier) {
    TreeSet<String> differing = new TreeSet<>(basis.parameters().keySet());
    differing.removeIf(
        name -> Objects.equals(earlier.parameters().get(name), basis.parameters().get(name)));
    return SluiceException.failed(
        "%1$s: the last run had %2$s, and this one has %3$s, so it could pass over rows that were never loaded. Add 'per: %4$s' under '%1$s' to keep track of each value apart, or 'per: []' if all values share their rows. --full starts anew"
            .formatted(
                kind.key(),
                Basis.shown(earlier.parameters()),
                Basis.shown(basis.parameters()),
                differing));
  }

  private boolean isFull() {
    return execution.run().request().full();
  }
}
