package io.sluice.bpmn;

import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.Step;
import io.sluice.spi.yaml.Suggestions;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.camunda.feel.syntaxtree.Addition;
import org.camunda.feel.syntaxtree.Comparison;
import org.camunda.feel.syntaxtree.ConstBool;
import org.camunda.feel.syntaxtree.ConstDate;
import org.camunda.feel.syntaxtree.ConstDateTime;
import org.camunda.feel.syntaxtree.ConstLocalDateTime;
import org.camunda.feel.syntaxtree.ConstLocalTime;
import org.camunda.feel.syntaxtree.ConstNumber;
import org.camunda.feel.syntaxtree.ConstString;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.Filter;
import org.camunda.feel.syntaxtree.FunctionInvocation;
import org.camunda.feel.syntaxtree.In;
import org.camunda.feel.syntaxtree.JavaFunctionInvocation;
import org.camunda.feel.syntaxtree.Subtraction;

/**
 * One step's {@code when}, checked. FEEL answers a misspelt name or a comparison of unlike things
 * with null, which would skip the step for ever in silence, so both are refused here.
 */
final class Condition {
  private static final int MAX_LENGTH = 2_000;

  /** Functions that want their first argument as text. */
  private static final Set<String> ON_TEXT =
      Set.of(
          "date and time",
          "number",
          "starts with",
          "ends with",
          "contains",
          "matches",
          "substring");

  private final String text;
  private final KnownNames names;
  private final ValueType type;

  /** The parameters and columns that it reads, each with the type in which it needs them. */
  private final Map<String, ValueType> parameters = new TreeMap<>();

  private final Map<String, ValueType> columns = new TreeMap<>();

  Condition(Mapping mapping, Step step, String when) {
    names = new KnownNames(mapping, step);
    // Modeler shows FEEL behind an equals sign, and people copy it.
    text = Feel.requireWritable(when, step.origin().at("when")).strip().replaceFirst("^=\\s*", "");
    if (text.length() > MAX_LENGTH) {
      throw names.fault("has more than " + MAX_LENGTH + " characters. Work it out in 'pre'.");
    }
    type = check(FeelSyntax.parse(text, names::fault), Set.of());
    if (type != ValueType.BOOLEAN && type != ValueType.UNKNOWN) {
      throw names.fault(
          "gives " + type.description() + ", not true or false. Compare it with something.");
    }
  }

  /** FEEL that gives what the condition gives, and that sees dates and decimals as such. */
  String feel() {
    String params = "params";
    for (Map.Entry<String, ValueType> parameter : parameters.entrySet()) {
      if (names.travelsAsText(parameter.getKey())) {
        params =
            put(params, "params", parameter.getKey(), parameter.getKey(), parameter.getValue());
      }
    }
    String row = "pre.result";
    for (Map.Entry<String, ValueType> column : columns.entrySet()) {
      String name = column.getKey();
      row = put(row, "pre.result", name, name.toLowerCase(Locale.ROOT), column.getValue());
    }
    String typed =
        (params.equals("params") ? "" : "params: " + params + ", ")
            + (row.equals("pre.result") ? "" : "pre: {result: " + row + "}, ");
    // A comment runs to the end of its line.
    String written = "(" + text + (text.contains("//") ? "\n)" : ")");
    if (type == ValueType.UNKNOWN && !columns.isEmpty()) {
      // Some databases give a comparison as 1 or 0.
      return "{%sgiven: %s, holds: if given instance of number then given != 0 else given}.holds"
          .formatted(typed, written);
    }
    return typed.isEmpty() ? written : "{" + typed + "holds: " + written + "}.holds";
  }

  /** FEEL for whether the model goes to the step: to run it, or else to fail it as undecided. */
  String entersStep() {
    String enters = "not(list contains([false], %s))".formatted(feel());
    // A dry run skips pre, so there a null says nothing about the condition.
    return columns.isEmpty()
        ? enters
        : "(if mode = \"dry_run\" then list contains([true], %s) else %s)"
            .formatted(feel(), enters);
  }

  /** FEEL for whether the condition gives anything but true or false. */
  String isUndecided() {
    return "not(list contains([true, false], %s))".formatted(feel());
  }

  private static String put(
      String context, String owner, String key, String storedKey, ValueType type) {
    String stored = "get value(%s, %s)".formatted(owner, Feel.string(storedKey));
    return key.equals(storedKey) && type.from(stored).equals(stored)
        ? context
        : "context put(%s, %s, %s)".formatted(context, Feel.string(key), type.from(stored));
  }

  /** The columns of {@code pre.result} that it reads, as written. */
  Set<String> columns() {
    return columns.keySet();
  }

  private ValueType check(Exp expression, Set<String> declared) {
    List<String> path = FeelSyntax.path(expression);
    if (!path.isEmpty()) {
      return read(path, ValueType.UNKNOWN, declared);
    }
    List<Exp> operands = FeelSyntax.operands(expression);
    if (expression instanceof Comparison) {
      compare(operands.get(0), operands.get(1), declared);
      return ValueType.BOOLEAN;
    }
    if (expression instanceof In) {
      values(operands.get(1)).forEach(value -> compare(operands.get(0), value, declared));
      return ValueType.BOOLEAN;
    }
    if (expression instanceof FunctionInvocation call) {
      return call(call.function(), operands, declared);
    }
    if (expression instanceof JavaFunctionInvocation) {
      throw names.fault("calls Java, which Camunda does not allow. Work it out in 'pre'.");
    }
    Set<String> inner = new HashSet<>(declared);
    inner.addAll(FeelSyntax.declaredNames(expression));
    if (expression instanceof Filter filter) {
      if (filter.filter() instanceof ConstString key) {
        throw names.fault(
            "looks up [\"%s\"], which FEEL reads as a filter. Write .`%1$s` instead."
                .formatted(key.value()));
      }
      inner.addAll(KnownNames.FIELDS);
      inner.addAll(List.of("item", "key", "value"));
    }
    List<ValueType> types = operands.stream().map(operand -> check(operand, inner)).toList();
    // A date stays a date when a duration is added to it, or taken from it.
    boolean sum = expression instanceof Addition || expression instanceof Subtraction;
    if (sum && (types.get(0) == ValueType.NUMBER || FeelSyntax.isDuration(operands.get(1)))) {
      return types.get(0);
    }
    return literalType(expression);
  }

  /** What the right side of {@code in} or {@code between} compares the left side with. */
  private static List<Exp> values(Exp test) {
    return FeelSyntax.isTest(test)
        ? FeelSyntax.operands(test).stream().flatMap(part -> values(part).stream()).toList()
        : List.of(test);
  }

  private ValueType call(String function, List<Exp> arguments, Set<String> declared) {
    if (!declared.contains(function) && !FeelSyntax.functionNames().contains(function)) {
      String nearest =
          Suggestions.suggest(function, FeelSyntax.functionNames()).replaceFirst(" Valid: .*", "");
      throw names.fault("calls '" + function + "', which is no FEEL function. " + nearest);
    }
    for (int i = 0; i < arguments.size(); i++) {
      boolean onText = i == 0 && ON_TEXT.contains(function);
      against(arguments.get(i), onText ? ValueType.TEXT : ValueType.UNKNOWN, declared);
    }
    return switch (function) {
      case "date", "today" -> ValueType.DATE;
      case "now" -> ValueType.ZONED_TIMESTAMP;
      default -> ValueType.UNKNOWN;
    };
  }

  private void compare(Exp left, Exp right, Set<String> declared) {
    ValueType leftType = against(left, literalType(right), declared);
    ValueType rightType =
        against(right, leftType.isTemporal() ? leftType : literalType(left), declared);
    if (leftType == ValueType.UNKNOWN && rightType.isTemporal()) {
      leftType = against(left, rightType, declared);
    }
    if (leftType != rightType && leftType != ValueType.UNKNOWN && rightType != ValueType.UNKNOWN) {
      throw names.fault(
          "compares %s with %s, which is never true. Write numbers without quotes, text in double quotes and a date as date(\"2024-12-31\"), and give each parameter its 'type'."
              .formatted(leftType.description(), rightType.description()));
    }
    checkStatus(left, right);
    checkStatus(right, left);
  }

  private void checkStatus(Exp reference, Exp value) {
    List<String> path = FeelSyntax.path(reference);
    if (path.size() == 3
        && path.get(0).equals("steps")
        && value instanceof ConstString status
        && !KnownNames.STATUSES.contains(status.value())) {
      throw names.fault(
          "expects the status '%s', which no step has. %s"
              .formatted(status.value(), Suggestions.suggest(status.value(), KnownNames.STATUSES)));
    }
  }

  private ValueType against(Exp expression, ValueType wanted, Set<String> declared) {
    List<String> path = FeelSyntax.path(expression);
    return path.isEmpty() ? check(expression, declared) : read(path, wanted, declared);
  }

  /**
   * @param wanted the type of what the value meets. A date parameter that meets text stays text,
   *     and a column that meets a date becomes one.
   */
  private ValueType read(List<String> path, ValueType wanted, Set<String> declared) {
    if (declared.contains(path.get(0))) {
      return ValueType.UNKNOWN;
    }
    ValueType type = names.typeOf(path);
    if (path.get(0).equals("params") && path.size() > 1) {
      ValueType own = names.typeOf(path.subList(0, 2));
      boolean asText =
          path.size() == 2 && wanted == ValueType.TEXT && names.travelsAsText(path.get(1));
      ValueType used = asText ? ValueType.TEXT : own;
      ValueType before = parameters.put(path.get(1), used);
      if (before != null && before != used) {
        throw names.fault(
            "uses 'params.%s' both as text and as %s. It is %2$s: use it as that throughout."
                .formatted(path.get(1), own.description()));
      }
      return asText ? used : type;
    }
    if (path.get(0).equals("pre") && path.size() > 2) {
      columns.putIfAbsent(path.get(2), ValueType.UNKNOWN);
      if (path.size() == 3 && wanted.isTemporal()) {
        columns.put(path.get(2), wanted);
      }
    }
    return type;
  }

  private static ValueType literalType(Exp expression) {
    if (expression instanceof ConstString) {
      return ValueType.TEXT;
    } else if (expression instanceof ConstNumber) {
      return ValueType.NUMBER;
    } else if (expression instanceof ConstBool) {
      return ValueType.BOOLEAN;
    } else if (expression instanceof ConstDate) {
      return ValueType.DATE;
    } else if (expression instanceof ConstLocalTime) {
      return ValueType.TIME;
    } else if (expression instanceof ConstLocalDateTime) {
      return ValueType.TIMESTAMP;
    }
    return expression instanceof ConstDateTime ? ValueType.ZONED_TIMESTAMP : ValueType.UNKNOWN;
  }
}
