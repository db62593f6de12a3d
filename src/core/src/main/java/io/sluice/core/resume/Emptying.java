package io.sluice.core.resume;

import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether a run is sure to empty a step's target before that step. */
final class Emptying {
  private static final String NAME = "(?:\\S+ \\. )*";

  private Emptying() {}

  static boolean precedes(Mapping mapping, LoadStep step, @Nullable String from, Lexicon lexicon) {
    List<String> leftOut = mapping.order().leftOutBy(from);
    List<Step> earlier =
        mapping.stepsBefore(step).stream()
            .filter(other -> !leftOut.contains(other.name()))
            .filter(other -> other.when() == null)
            .toList();
    String table = NAME + Pattern.quote(words(step.target(), lexicon));
    Pattern empties =
        Pattern.compile(
            "(^|; )(delete from %1$s( ;|$)|(truncate|drop table|create or replace table) (table |if exists |\\S+( \\. \\S+)* , )*%1$s( |$))"
                .formatted(table));
    return earlier.stream()
            .anyMatch(
                other ->
                    other instanceof LoadStep load
                        && load.clearTarget()
                        && load.deleteWithin() == null
                        && load.target().equalsIgnoreCase(step.target()))
        || Stream.concat(
                Stream.ofNullable(mapping.pre()).map(Pre::sql),
                earlier.stream()
                    .flatMap(
                        other ->
                            other instanceof SqlStep sql ? Stream.of(sql.sql()) : Stream.empty()))
            .anyMatch(sql -> empties.matcher(words(sql, lexicon)).find());
  }

  /** Without comments and texts, and with one space after each word. */
  private static String words(String sql, Lexicon lexicon) {
    return SqlText.of(sql, lexicon).significant().stream()
        .map(
            token ->
                token.isName()
                    ? token.foldedName()
                    : token.text().length() == 1 ? token.text() : "?")
        .collect(Collectors.joining(" "));
  }
}
