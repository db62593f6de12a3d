package io.sluice.core.load;

import io.sluice.core.SluiceException;
import io.sluice.core.database.Database;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.CheckStep;
import io.sluice.core.mapping.DeclaredCheck;
import io.sluice.core.mapping.FlowGraph;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Pre;
import io.sluice.core.mapping.RunStep;
import io.sluice.core.mapping.Source;
import io.sluice.core.mapping.SqlStep;
import io.sluice.core.mapping.Step;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether a run creates or alters a table that a step uses, before that step. */
final class EarlierDefinitions {
  private static final Set<String> FILLERS = Set.of("if", "not", "exists", "only");

  private static final Set<String> AUDIT_VIEWS = Set.of("runs", "step_runs", "error_summary");

  private EarlierDefinitions() {}

  /** Whether the step names a view of the audit trail, which the first run creates. */
  static boolean readsAuditViews(Mapping mapping, LoadStep step, Database database) {
    String schema = database.workTable("").schema();
    return Stream.of(
            tablesOf(mapping, step),
            step.columns().values().stream(),
            Stream.ofNullable(step.filter()))
        .flatMap(Function.identity())
        .map(sql -> tokens(sql, database.dialect().syntax().lexicon()))
        .anyMatch(
            tokens ->
                IntStream.range(2, tokens.size())
                    .anyMatch(
                        i ->
                            tokens.get(i - 2).name().equalsIgnoreCase(schema)
                                && tokens.get(i - 1).is(".")
                                && AUDIT_VIEWS.contains(Token.fold(tokens.get(i).name()))));
  }

  static boolean mayChange(Mapping mapping, LoadStep step, Lexicon lexicon) {
    return mayChange(mapping, step, tablesOf(mapping, step), lexicon);
  }

  static boolean mayChange(Mapping mapping, CheckStep step, Lexicon lexicon) {
    Stream<String> parents =
        step.checks().stream()
            .flatMap(
                check ->
                    check instanceof DeclaredCheck.References parent
                        ? Stream.of(parent.table())
                        : Stream.empty());
    return mayChange(mapping, step, Stream.concat(Stream.of(step.table()), parents), lexicon);
  }

  private static boolean mayChange(
      Mapping mapping, Step step, Stream<String> tables, Lexicon lexicon) {
    if (mapping.stepsBefore(step).stream().anyMatch(RunStep.class::isInstance)) {
      // The other mapping may make any table.
      return true;
    }
    Stream<String> steps =
        mapping.stepsBefore(step).stream()
            .filter(SqlStep.class::isInstance)
            .map(earlier -> ((SqlStep) earlier).sql());
    Set<String> defined =
        Stream.concat(Stream.ofNullable(mapping.pre()).map(Pre::sql), steps)
            .flatMap(sql -> defined(tokens(sql, lexicon)).stream())
            .collect(Collectors.toCollection(HashSet::new));
    mapping.stepsBefore(step).stream()
        .flatMap(
            earlier ->
                earlier instanceof LoadStep load
                        && (load.upkeep().creates() || load.upkeep().evolves())
                    ? Stream.of(load.target())
                    : Stream.empty())
        .forEach(table -> defined.addAll(defined(tokens("create table " + table, lexicon))));
    return tables
        .flatMap(sql -> tokens(sql, lexicon).stream())
        .filter(Token::isName)
        .map(token -> InputNames.normal(token.name()))
        .anyMatch(defined::contains);
  }

  /** The last part of each name that follows {@code table} or {@code view} in a definition. */
  private static List<String> defined(List<Token> tokens) {
    List<String> names = new ArrayList<>();
    boolean defining = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      defining = token.is("create") || token.is("alter") || (defining && !token.is(";"));
      if (defining && (token.is("table") || token.is("view"))) {
        int name = i + 1;
        while (name + 1 < tokens.size()
            && (FILLERS.contains(InputNames.normal(tokens.get(name).text()))
                || tokens.get(name).is(".")
                || tokens.get(name + 1).is("."))) {
          name++;
        }
        tokens.stream()
            .skip(name)
            .findFirst()
            .ifPresent(found -> names.add(InputNames.normal(found.name())));
        defining = false;
      }
    }
    return names;
  }

  private static Stream<String> tablesOf(Mapping mapping, LoadStep step) {
    Stream<Source> flow = mapping.flow().values().stream().flatMap(FlowGraph::sourceOf);
    Stream<String> sources =
        (step.source().isFlow() ? flow : Stream.of(step.source()))
            .map(source -> source.tableName().or(source::querySql).orElse(""));
    return Stream.of(
            Stream.of(step.target()), sources, step.lookups().values().stream().map(Lookup::table))
        .flatMap(Function.identity());
  }

  /** A fault in other SQL is the run's to report. */
  private static List<Token> tokens(String sql, Lexicon lexicon) {
    try {
      return SqlText.of(sql, lexicon).significant();
    } catch (SluiceException e) {
      return List.of();
    }
  }
}
