package io.sluice.core.plan;

import io.sluice.core.Digests;
import io.sluice.core.Json;
import io.sluice.core.database.TableShape;
import io.sluice.core.input.values.InputNames;
import io.sluice.core.mapping.AsOf;
import io.sluice.core.mapping.LoadStep;
import io.sluice.core.mapping.SemanticKey;
import io.sluice.core.sql.Sql;
import io.sluice.spi.yaml.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the {@link Keys} of one step. */
final class KeyPlanner {
  private final Planning planning;
  private final InputScope inputs;
  private final List<MappedColumn> key;
  private final Set<Integer> direct = new TreeSet<>();
  private final Set<Integer> feeders = new TreeSet<>();

  KeyPlanner(Planning planning, InputScope inputs, List<MappedColumn> key) {
    this.planning = planning;
    this.inputs = inputs;
    this.key = key;
    for (MappedColumn column : key) {
      feeders.addAll(column.inputs());
      if (column.direct()) {
        direct.addAll(column.inputs());
      }
    }
  }

  Keys plan(TableShape target, Transform transform, SourceShape source) {
    Set<Integer> indirect = new TreeSet<>(feeders);
    Set<Integer> unrelated = new TreeSet<>();
    for (int column = 0; column < inputs.size(); column++) {
      String name = inputs.name(column);
      boolean upstream =
          feeders.stream().anyMatch(feeder -> source.feeds().test(name, inputs.name(feeder)));
      (upstream || feeders.contains(column) ? indirect : unrelated).add(column);
    }
    indirect.removeAll(direct);
    List<Integer> semantic = semanticKey(unrelated, indirect);
    Texts texts = planning.texts();
    List<String> names = key.stream().map(MappedColumn::name).toList();
    String rowKey =
        key.isEmpty()
            ? texts.none()
            : Sql.when(
                Sql.or(
                    transform.canJudge(names),
                    // What a flow's bad row has kept is sound.
                    transform.takesBadRows() && key.stream().allMatch(MappedColumn::direct)
                        ? transform.isMalformed()
                        : Sql.FALSE),
                texts.keyOf(
                    key.stream().map(MappedColumn::value).toList(),
                    key.stream().map(column -> column.column().type()).toList()));
    String lineKey = lineKey(semantic);
    Unit unit = Unit.plan(planning, inputs, transform);
    return new Keys(
        key,
        target.isUniqueOn(names, planning.syntax()),
        rowKey,
        transform.takesBadRows() ? sourceKeyAfterFlow() : sourceKey(),
        lineKey,
        signature(semantic, unit),
        new Keys.Feeders(
            inputs.names(direct),
            inputs.names(indirect),
            inputs.names(unrelated),
            inputs.names(semantic)),
        parameters(transform),
        key.stream().anyMatch(this::namesFile),
        unit);
  }

  private List<String> parameters(Transform transform) {
    LoadStep step = planning.step();
    Stream<String> narrowings =
        transform.lookups().stream()
            .filter(Transform.Match::feedsKey)
            .map(match -> Objects.requireNonNull(step.lookups().get(match.alias())))
            .flatMap(
                lookup ->
                    Stream.concat(
                        Stream.ofNullable(lookup.where()),
                        Optional.ofNullable(lookup.asOf()).flatMap(AsOf::parameter).stream()));
    return Stream.concat(
            key.stream().filter(column -> !column.direct()).map(MappedColumn::from), narrowings)
        .flatMap(sql -> planning.written(sql, step.origin()).parameters().stream())
        .distinct()
        .toList();
  }

  private List<Integer> semanticKey(Set<Integer> unrelated, Set<Integer> indirect) {
    SemanticKey declared = planning.step().errors().semanticKey();
    if (declared == null) {
      return List.of();
    }
    Origin origin = planning.step().origin().at("errors", "semantic_key");
    if (declared.auto() && direct.isEmpty()) {
      throw origin.invalid(
          "semantic_key: auto finds no input column that is assigned directly to the update key. List the columns instead; these reach the key: %s."
              .formatted(indirect.isEmpty() ? "none" : Sql.list(inputs.names(indirect))));
    }
    Set<Integer> columns = new TreeSet<>(declared.auto() ? direct : Set.of());
    for (String name : declared.columns()) {
      int column = inputs.require(name, origin, "semantic_key");
      if (unrelated.contains(column)) {
        throw origin.invalid(
            "semantic_key: '%s' feeds no column of the update key. These do: %s."
                .formatted(name, Sql.list(inputs.names(feeders))));
      }
      columns.add(column);
    }
    return inNameOrder(columns);
  }

  /** Values compare after conversion; one that does not convert stands for itself. */
  private String lineKey(List<Integer> semantic) {
    if (semantic.isEmpty()) {
      return planning.texts().none();
    }
    List<String> parts = new ArrayList<>();
    for (int column : semantic) {
      InputScope.Value value =
          key.stream()
              .filter(filled -> filled.direct() && filled.inputs().contains(column))
              .map(
                  filled ->
                      new InputScope.Value(
                          filled.value(), filled.column().type(), Sql.FALSE, false))
              .findFirst()
              .orElseGet(() -> inputs.value(column));
      parts.add(
          "coalesce(%s, %s)"
              .formatted(
                  planning.conversions().asKeyText(value.sql(), value.type()),
                  inputs.arrived(column)));
    }
    return Sql.when(
        Sql.or(parts.stream().map(part -> part + " is not null").toList()),
        planning.texts().key(parts));
  }

  /** Rows without a key match only if all their values do. */
  private String sourceKey() {
    return key.stream().anyMatch(this::namesFile)
        ? planning.texts().key(List.of("sl_file", keyWithinFile()))
        : keyWithinFile();
  }

  /** A null in a flow's bad row may be a value that no node has worked out yet. */
  private String sourceKeyAfterFlow() {
    Texts texts = planning.texts();
    List<String> parts = inNameOrder(feeders).stream().map(inputs::arrived).toList();
    String wholeRow = texts.concat(texts.literal("*"), "sl_fingerprint");
    return "case when sl_malformed is null then %s else %s end"
        .formatted(
            sourceKey(),
            parts.isEmpty()
                ? wholeRow
                : "case when %s then %s else %s end"
                    .formatted(
                        Sql.and(parts.stream().map(part -> part + " <> ''").toList()),
                        texts.key(parts),
                        wholeRow));
  }

  private boolean namesFile(MappedColumn column) {
    return !column.direct()
        && !planning.step().source().isDatabase()
        && planning.expression(column.from(), planning.step().origin()).significant().stream()
            .anyMatch(token -> token.isName() && token.name().equalsIgnoreCase(Expressions.FILE));
  }

  private String keyWithinFile() {
    Texts texts = planning.texts();
    String wholeRow =
        texts.concat(texts.literal("*"), inputs.complete().fingerprint(planning.dialect()));
    if (feeders.isEmpty()) {
      return wholeRow;
    }
    List<String> parts = inNameOrder(feeders).stream().map(inputs::arrived).toList();
    // A separator too many or too few shifts all the fields of a line but the first ones.
    boolean leads = feeders.stream().allMatch(column -> column < feeders.size());
    String hasKey =
        Sql.and(
            leads ? Sql.TRUE : "sl_malformed is null",
            Sql.and(direct.stream().map(column -> inputs.arrived(column) + " <> ''").toList()),
            direct.isEmpty()
                ? Sql.or(parts.stream().map(part -> part + " is not null").toList())
                : Sql.TRUE);
    return "case when %s then %s else %s end".formatted(hasKey, texts.key(parts), wholeRow);
  }

  private String signature(List<Integer> semantic, @Nullable Unit unit) {
    LoadStep step = planning.step();
    List<Object> parts = new ArrayList<>();
    for (MappedColumn column : key) {
      parts.add(column.name());
      parts.add(column.column().type().sql());
      parts.add(column.direct() ? "" : planning.written(column.from(), step.origin()).toString());
      if (column.looksUp()) {
        step.lookups()
            .values()
            .forEach(
                lookup ->
                    parts.add(
                        Arrays.asList(
                            lookup.table(), lookup.match(), lookup.where(), lookup.defaults())));
      }
    }
    parts.add(inputs.names(inNameOrder(feeders)).stream().map(InputNames::normal).toList());
    parts.add(inputs.names(semantic).stream().map(InputNames::normal).toList());
    parts.add(step.source().types());
    if (unit != null) {
      parts.add(unit.columns().stream().map(InputNames::normal).toList());
    }
    return Digests.shortHash(Json.write(parts), 32);
  }

  // Stored keys must not depend on where the source has its columns.
  private List<Integer> inNameOrder(Set<Integer> columns) {
    return columns.stream()
        .sorted(Comparator.comparing(column -> InputNames.normal(inputs.name(column))))
        .toList();
  }
}
