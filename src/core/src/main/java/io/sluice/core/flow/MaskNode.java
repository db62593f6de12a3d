package io.sluice.core.flow;

import io.sluice.core.database.Column;
import io.sluice.core.database.Syntax;
import io.sluice.core.mapping.NameReader;
import io.sluice.core.mapping.NodeKind;
import io.sluice.core.mapping.Repeatability;
import io.sluice.core.mapping.Source;
import io.sluice.core.sql.Lexicon;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Keyword;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replaces values with ones that do not reveal them. Key masks are worked out here and not in SQL,
 * so that the secret reaches neither the database nor any log of statements.
 */
record MaskNode(Map<String, Masking> columns) implements StreamingNode {

  static final NodeKind KIND =
      NodeKind.from(
          "mask",
          node ->
              new MaskNode(
                  NameReader.bySomeColumns(
                      node.required("mask"), masking -> masking.keyword(Masking.class))));

  /** Whether equal values get equal masks. */
  enum Masking implements Keyword {
    KEY,
    RANDOM
  }

  @Override
  public Optional<Repeatability> repeatability(String node) {
    return Optional.of(Repeatability.byChance(node, "masks at random"))
        .filter(label -> columns.containsValue(Masking.RANDOM));
  }

  @Override
  public List<String> handedOn(String column, Source.Flow input, Lexicon lexicon) {
    return Lineage.isAmong(columns.keySet(), column) ? List.of() : List.of(column);
  }

  @Override
  public List<Field> arguments(NodeScope scope) {
    return masked(scope, Masking.KEY);
  }

  @Override
  public List<Column> results(NodeScope scope) {
    return arguments(scope).stream()
        .map(field -> new Column(field.name(), scope.conversions().text()))
        .toList();
  }

  @Override
  public Mapper mapper(NodeScope scope) {
    String secret =
        new MaskSecret(scope.flow().project(), scope.session()).get(scope.running().isDryRun());
    MessageDigest md5 = md5();
    return (rows, results) ->
        rows.forEachOrdered(
            row ->
                results.add(
                    row, row.values().stream().map(value -> mask(md5, value, secret)).toList()));
  }

  @Override
  public Optional<String> refusals(NodeScope scope) {
    return arguments(scope).isEmpty() ? Optional.empty() : StreamingNode.super.refusals(scope);
  }

  @Override
  public Optional<UnaryOperator<String>> onBadRows(NodeScope scope) {
    return Optional.of(new MaskedBadRows(scope, columns.keySet()));
  }

  @Override
  public Select select(NodeScope scope) {
    Syntax syntax = scope.syntax();
    Selections output = scope.input().fields("i").selections();
    String position = scope.conversions().asText("i.sl_row", scope.conversions().bigint());
    for (Field field : masked(scope, Masking.RANDOM)) {
      String seed = syntax.concat(List.of(syntax.text(MaskSecret.random()), position));
      output.put(field.name(), Sql.when(field.sql() + " is not null", syntax.hash(seed)));
    }
    if (arguments(scope).isEmpty()) {
      return output.at("i.sl_row", scope.input().as("i"));
    }
    StreamedRows masks = new StreamedRows(scope, results(scope));
    masks.fields().forEach(mask -> output.put(mask.name(), "substr(" + mask.sql() + ", 1, 32)"));
    return output.at("i.sl_row", masks.joinedToInput());
  }

  private List<Field> masked(NodeScope scope, Masking masking) {
    return scope
        .input()
        .fields("i")
        .get(columns.keySet().stream().filter(name -> columns.get(name) == masking).toList());
  }

  private static @Nullable String mask(MessageDigest md5, @Nullable String value, String secret) {
    return value == null
        ? null
        : HexFormat.of()
            .formatHex(md5.digest((secret + value + secret).getBytes(StandardCharsets.UTF_8)));
  }

  private static MessageDigest md5() {
    try {
      return MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("The runtime has no MD5", e);
    }
  }
}
