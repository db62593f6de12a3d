package io.sluice.core.position;

import io.sluice.core.SluiceException;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the SQL of a step, and of the flow that it reads, refers to. It asks no database. */
record Mentions(Mapping mapping, LoadStep step) {

  /** The words by which SQL reads the clock, or another table. */
  private static final Pattern BEYOND_THE_ROW =
      Pattern.compile(
          "select|now|today|yesterday|age|sysdate|cur(date|time)|local(time|timestamp)"
              + "|(get_)?(current|utc)_\\w+|(clock|statement|transaction|unix)_timestamp",
          Pattern.CASE_INSENSITIVE);

  /**
   * Whether the filter may let a row through in a later run that it drops in this one.
   *
   * @param fixed the parameters that have the same values in those runs
   */
  boolean filterMayRelent(List<String> fixed) {
    return Stream.ofNullable(step.filter())
        .flatMap(sql -> tokens(sql).stream())
        .anyMatch(
            token ->
                token.kind() == Token.Kind.PARAMETER
                    ? !fixed.contains(token.name())
                    : BEYOND_THE_ROW.matcher(token.text().replace("'", "")).matches()
                        || step.lookups().keySet().stream().anyMatch(token::is));
  }

  /** Whether the name of a row's file bears on what is loaded. */
  boolean fileName() {
    return Stream.of(
            ofFlow(),
            Stream.ofNullable(step.filter()),
            step.columns().values().stream(),
            step.lookups().values().stream().flatMap(lookup -> lookup.match().values().stream()))
        .flatMap(texts -> texts)
        .flatMap(sql -> tokens(sql).stream())
        .anyMatch(token -> token.isName() && token.name().equalsIgnoreCase("_file"));
  }

  /** SQL without its layout, its comments and the letter case of its words. */
  static String plain(String sql) {
    return tokens(sql).stream()
        .filter(token -> !token.is(";"))
        .map(
            token ->
                token.kind() == Token.Kind.WORD
                    ? token.text().toLowerCase(Locale.ROOT)
                    : token.text())
        .collect(Collectors.joining(" "));
  }

  private Stream<String> ofFlow() {
    return mapping.nodesOf(step).stream().flatMap(node -> node.operation().ingredients().stream());
  }

  /** The SQL may be for any database. What none can read is reported when it is planned. */
  private static List<Token> tokens(String sql) {
    for (Lexicon lexicon : List.of(Lexicon.STANDARD, Lexicon.MYSQL)) {
      try {
        return SqlText.of(sql, lexicon).significant();
      } catch (SluiceException notInThisLexicon) {
        // The next one may have other escapes.
      }
    }
    return List.of();
  }
}
