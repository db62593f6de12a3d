package io.sluice.core.flow;

import io.sluice.core.Json;
import io.sluice.core.input.TextRows;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the text of a {@link BadRow} that passes a mask, so that the error stack shows none of
 * the values that the masked columns are made from.
 */
final class MaskedBadRows implements UnaryOperator<String> {
  private static final String WITHHELD = ", so it is ";
  private static final Set<BadRow.Part> WITHOUT_VALUES =
      Set.of(BadRow.ID, BadRow.NODE, BadRow.SPELLINGS, BadRow.TERMINATION);

  private final NodeScope scope;
  private final Collection<String> masked;
  private final Seal seal;
  private final List<Fault> faults;
  private final Map<String, Boolean> hidden = new HashMap<>();

  MaskedBadRows(NodeScope scope, Collection<String> masked) {
    this.scope = scope;
    this.masked = masked;
    this.seal = new Seal(scope);
    this.faults = Fault.upTo(scope.flow().graph(), scope.node().name(), scope.syntax().lexicon());
  }

  @Override
  public String apply(String text) {
    Map<BadRow.Part, String> parts = BadRow.parts(text);
    boolean malformed = parts.containsKey(BadRow.MALFORMED);
    StringBuilder rewritten = new StringBuilder();
    parts.forEach((part, content) -> rewritten.append(part.of(shown(part, content, malformed))));
    return rewritten.toString();
  }

  private String shown(BadRow.Part part, String content, boolean malformed) {
    if (part.equals(BadRow.VALUES)) {
      return values(content, malformed);
    }
    if (WITHOUT_VALUES.contains(part)
        || content.contains(WITHHELD + Seal.PREFIX)
        || quotesNoneHidden(part)) {
      return content;
    }
    return "%sthe reason may quote what '%s' masks%s"
        .formatted(
            content.startsWith(TextRows.CUT_OFF) ? TextRows.CUT_OFF : "",
            scope.node().name(),
            WITHHELD + seal.close(content));
  }

  /** Any field of a malformed line but the first may hold another's value. Its reason has them. */
  private String values(String json, boolean malformed) {
    Map<String, @Nullable String> values = Json.readRow(json);
    String first = values.keySet().stream().findFirst().orElse("");
    values.replaceAll(
        (column, value) -> {
          if (value == null || (malformed && !column.equals(first))) {
            return null;
          }
          return isHidden(column) ? seal.close(value) : value;
        });
    return Json.write(values);
  }

  private boolean quotesNoneHidden(BadRow.Part part) {
    return faults.stream()
        .filter(fault -> fault.part().equals(part) && !fault.inputs().isEmpty())
        .anyMatch(fault -> fault.inputs().stream().noneMatch(this::isHidden));
  }

  private boolean isHidden(String column) {
    String input = scope.node().inputs().get(0).node();
    return hidden.computeIfAbsent(
        column,
        key ->
            masked.stream()
                .anyMatch(made -> Lineage.feeds(scope.flow().graph(), input, column, made)));
  }
}
