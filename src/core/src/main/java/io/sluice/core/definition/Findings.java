package io.sluice.core.definition;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.input.file.Header;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.mapping.Source;
import io.sluice.core.plan.SourceShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What the rows show about new columns, besides their types.
 *
 * @param isDeclared whether the mapping gives an input column its type
 */
record Findings(
    Session session,
    Subject subject,
    SourceShape source,
    Map<String, ColumnProfile> profiles,
    Predicate<Column> isDeclared) {
  /** What a reader of the new columns should know. */
  List<String> remarks(List<Proposal> columns) {
    List<String> remarks = new ArrayList<>();
    for (Proposal column : columns) {
      source.columns().stream()
          .filter(
              input ->
                  input.name().equals(column.input())
                      && column.type().kind() == SqlType.Kind.TEXT
                      && !isDeclared.test(input))
          .findFirst()
          .flatMap(this::whyText)
          .ifPresent(why -> remarks.add("'%s' is text: %s".formatted(column.name(), why)));
      if (Subject.isWord(column.name())
          && subject.definitions(session).isReserved(session, column.name())) {
        remarks.add(
            "'%s' is a reserved word, so SQL must write %s"
                .formatted(column.name(), session.dialect().syntax().quote(column.name())));
      }
    }
    return remarks;
  }

  List<String> likelyKeys(List<Proposal> columns) {
    return columns.stream()
        .filter(column -> profileOf(column).filter(ColumnProfile::isLikelyKey).isPresent())
        .map(Proposal::name)
        .toList();
  }

  /** Refuses to take types from no rows, and names from a row of data. */
  void requireEvidence(List<Proposal> columns) {
    refuseHeadingsOfGroups(columns);
    for (Column input : source.columns()) {
      ColumnProfile profile = profiles.get(input.name());
      if (profile == null
          || isDeclared.test(input)
          || columns.stream().noneMatch(column -> input.name().equals(column.input()))) {
        continue;
      }
      String from = subject.supply().description();
      if (profile.rows() == 0) {
        throw SluiceException.failed(
            "The %s has no sound rows from which to take types, so no table was made. Load one that has some, or give every column a type under 'types'"
                .formatted(from));
      }
      if (profile.isNamedLikeItsValues()) {
        throw SluiceException.failed(
            "The %s seems to have no header: the name '%s' is like the values below it. Set 'header: false' on the source or, if it is a name, give that column a type under 'types'"
                .formatted(from, input.name()));
      }
    }
  }

  /** A row with a few names among gaps stands above the header, which would be loaded as data. */
  private void refuseHeadingsOfGroups(List<Proposal> columns) {
    List<Column> all = source.columns();
    long unnamed =
        IntStream.range(0, all.size())
            .filter(field -> all.get(field).name().equals(Header.standIn(field)))
            .mapToObj(all::get)
            .filter(input -> !isDeclared.test(input))
            .filter(input -> columns.stream().anyMatch(each -> input.name().equals(each.input())))
            .count();
    if (subject.step().source() instanceof Source.File file
        && file.header()
        && unnamed > 1
        && unnamed * 2 >= all.size()
        && unnamed < all.size()) {
      throw SluiceException.failed(
          "The header of the %s names only %d of its %d columns. If the real one stands below it, pass over the lines above with 'skip'. Otherwise set 'header: false', 'skip' and 'names'"
              .formatted(subject.supply().description(), all.size() - unnamed, all.size()));
    }
  }

  private Optional<ColumnProfile> profileOf(Proposal column) {
    return Optional.ofNullable(column.input()).map(profiles::get);
  }

  private Optional<String> whyText(Column input) {
    ColumnProfile profile = profiles.get(input.name());
    SqlType own = profile == null ? input.type() : profile.type();
    if (own.kind() != SqlType.Kind.TEXT && !own.sql().isEmpty()) {
      return Optional.of(
          "%s has no type that holds its values, which are %s"
              .formatted(session.dialect().name(), own.sql()));
    }
    return profile == null ? Optional.empty() : profile.nearMiss();
  }
}
