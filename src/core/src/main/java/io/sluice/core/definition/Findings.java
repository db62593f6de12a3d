package io.sluice.core.definition;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Column;
import io.sluice.core.database.Session;
import io.sluice.core.database.SqlType;
import io.sluice.core.definition.NewColumns.Proposal;
import io.sluice.core.input.values.ColumnProfile;
import io.sluice.core.plan.SourceShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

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
