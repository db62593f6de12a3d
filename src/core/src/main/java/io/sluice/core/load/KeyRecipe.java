package io.sluice.core.load;

import io.sluice.core.flow.Flows;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.FlowNode;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.Lookup;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.SqlText;
import io.sluice.core.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** How a mapping works out a step's key columns, whatever its SQL's spacing and letter case. */
record KeyRecipe(Mapping mapping, LoadStep step, Lexicon lexicon) {
  /** The column's expression, then the lookups and the flow's expressions that feed it. */
  List<String> of(String column) {
    return tokens(column).stream()
        .map(token -> token.isName() ? InputNames.normal(token.name()) : token.text())
        .toList();
  }

  /** The declared parameters among all that. */
  List<String> parametersOf(String column) {
    return tokens(column).stream()
        .filter(token -> token.kind() == Token.Kind.PARAMETER)
        .map(Token::name)
        .filter(mapping.params()::containsKey)
        .toList();
  }

  private List<Token> tokens(String column) {
    List<Token> tokens =
        new ArrayList<>(
            InputNames.find(
                    step.columns().entrySet(), entry -> entry.getKey().replace("\"", ""), column)
                .map(entry -> read(entry.getValue()))
                .orElse(List.of(word(column))));
    for (String name : namesIn(tokens)) {
      InputNames.find(step.lookups().entrySet(), Map.Entry::getKey, name)
          .ifPresent(lookup -> tokens.addAll(tokensOf(lookup.getValue())));
    }
    if (step.source() instanceof Source.Flow flow) {
      List<String> inputs = namesIn(tokens);
      for (FlowNode node : mapping.nodesOf(step)) {
        new TreeMap<>(node.operation().computed())
            .forEach(
                (made, sql) -> {
                  if (inputs.stream().anyMatch(input -> Flows.feeds(mapping, flow, made, input))) {
                    tokens.addAll(read(sql));
                  }
                });
      }
    }
    return tokens;
  }

  private List<Token> tokensOf(Lookup lookup) {
    List<Token> tokens = new ArrayList<>(read(lookup.table()));
    new TreeMap<>(lookup.match())
        .forEach((column, input) -> tokens.addAll(List.of(word(column), word(input))));
    Optional.ofNullable(lookup.where()).map(this::read).ifPresent(tokens::addAll);
    Optional.ofNullable(lookup.asOf())
        .ifPresent(
            asOf ->
                tokens.addAll(asOf.parameter().map(this::read).orElse(List.of(word(asOf.at())))));
    return tokens;
  }

  private List<Token> read(String sql) {
    return SqlText.of(sql, lexicon).significant();
  }

  private static List<String> namesIn(List<Token> tokens) {
    return tokens.stream().filter(Token::isName).map(Token::name).toList();
  }

  private static Token word(String name) {
    return new Token(Token.Kind.WORD, name);
  }
}
