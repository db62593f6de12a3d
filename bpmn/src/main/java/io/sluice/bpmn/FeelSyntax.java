package io.sluice.bpmn;

import camundajar.impl.scala.Product;
import camundajar.impl.scala.Tuple2;
import camundajar.impl.scala.jdk.javaapi.CollectionConverters;
import io.sluice.core.SluiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.camunda.feel.api.FeelEngineApi;
import org.camunda.feel.api.FeelEngineBuilder;
import org.camunda.feel.api.ParseResult;
import org.camunda.feel.impl.interpreter.BuiltinFunctions;
import org.camunda.feel.syntaxtree.AtLeastOne;
import org.camunda.feel.syntaxtree.ConstContext;
import org.camunda.feel.syntaxtree.ConstDayTimeDuration;
import org.camunda.feel.syntaxtree.ConstList;
import org.camunda.feel.syntaxtree.ConstNull$;
import org.camunda.feel.syntaxtree.ConstRange;
import org.camunda.feel.syntaxtree.ConstRangeBoundary;
import org.camunda.feel.syntaxtree.ConstYearMonthDuration;
import org.camunda.feel.syntaxtree.EveryItem;
import org.camunda.feel.syntaxtree.Exp;
import org.camunda.feel.syntaxtree.For;
import org.camunda.feel.syntaxtree.FunctionDefinition;
import org.camunda.feel.syntaxtree.InputEqualTo;
import org.camunda.feel.syntaxtree.InputGreaterOrEqual;
import org.camunda.feel.syntaxtree.InputGreaterThan;
import org.camunda.feel.syntaxtree.InputInRange;
import org.camunda.feel.syntaxtree.InputLessOrEqual;
import org.camunda.feel.syntaxtree.InputLessThan;
import org.camunda.feel.syntaxtree.PathExpression;
import org.camunda.feel.syntaxtree.Ref;
import org.camunda.feel.syntaxtree.SomeItem;
import org.camunda.feel.syntaxtree.UnaryTestExpression;

/** FEEL's syntax trees, from the parser that Camunda itself uses, in Java's terms. */
final class FeelSyntax {
  // The parser and the interpreter recurse, and must not run out of stack.
  private static final int MAX_DEPTH = 20;
  private static final int MAX_HEIGHT = 100;

  private static final FeelEngineBuilder FEEL = FeelEngineBuilder.forJava();
  private static final FeelEngineApi PARSER = FEEL.build();
  private static final Pattern POSITION =
      Pattern.compile("\\d+:\\d+, found \"(.*)\"$", Pattern.DOTALL);
  private static final Pattern TEMPORAL =
      Pattern.compile("\\b(date and time|date|time|duration)\\(\"[^\"]*\"\\)");
  private static final Pattern STRING = Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"");

  /** What people bring from SQL and Java, with FEEL's way of saying it. */
  private static final List<Map.Entry<String, String>> HABITS =
      List.of(
          Map.entry("==", "Write = instead of ==."),
          Map.entry("<>", "Write != instead of <>."),
          Map.entry(
              "&&|\\|\\||\\b(AND|OR)\\b", "Join conditions with 'and' and 'or', in lower case."),
          Map.entry("'", "Put text in double quotes."),
          Map.entry("(?i)\\bis (not )?null\\b", "Write = null or != null."),
          Map.entry("(?i)\\bnot +[a-z]|![^=]", "Negate with not(...)."),
          Map.entry("\\$\\{", "Leave out ${ and }."),
          Map.entry("(?<![\\w\"]):\\w", "Write params.NAME instead of :NAME."));

  private static final List<Class<?>> TESTS =
      List.of(
          AtLeastOne.class,
          UnaryTestExpression.class,
          InputEqualTo.class,
          InputLessThan.class,
          InputLessOrEqual.class,
          InputGreaterThan.class,
          InputGreaterOrEqual.class,
          InputInRange.class,
          ConstRange.class,
          ConstList.class,
          ConstRangeBoundary.class);

  private FeelSyntax() {}

  static Exp parse(String text, Function<String, SluiceException> fault) {
    String code = STRING.matcher(text).replaceAll("\"\"");
    if (depth(code) > MAX_DEPTH) {
      throw fault.apply("nests brackets more than " + MAX_DEPTH + " deep. Work it out in 'pre'.");
    }
    ParseResult result = PARSER.parseExpression(text);
    if (result.isSuccess()) {
      checkTemporalLiterals(text, fault);
      if (height(result.parsedExpression().expression()) > MAX_HEIGHT) {
        throw fault.apply("chains more than " + MAX_HEIGHT + " operators. Work it out in 'pre'.");
      }
      return result.parsedExpression().expression();
    }
    Matcher position = POSITION.matcher(result.failure().message());
    String where =
        !position.find()
            ? ""
            : position.group(1).isEmpty()
                ? ": it ends too soon"
                : " near '" + position.group(1).strip() + "'";
    String remedy =
        HABITS.stream()
            .filter(habit -> Pattern.compile(habit.getKey()).matcher(code).find())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(
                "Write a condition such as: steps.NAME.inserted > 0 and params.NAME = \"text\".");
    throw fault.apply("is not valid FEEL" + where + ". " + remedy);
  }

  /** The parser turns a date that does not exist into null. */
  private static void checkTemporalLiterals(String text, Function<String, SluiceException> fault) {
    Matcher literal = TEMPORAL.matcher(text);
    while (literal.find()) {
      ParseResult alone = PARSER.parseExpression(literal.group());
      if (alone.isSuccess() && alone.parsedExpression().expression().equals(ConstNull$.MODULE$)) {
        throw fault.apply(
            "has %s, which is no valid %s. Write it as in ISO 8601: 2024-12-31, 23:59:00, 2024-12-31T23:59:00 or P7D."
                .formatted(literal.group(), literal.group(1)));
      }
    }
  }

  private static int height(Exp expression) {
    int height = 0;
    for (List<Exp> level = List.of(expression); !level.isEmpty(); height++) {
      level = level.stream().flatMap(node -> operands(node).stream()).toList();
    }
    return height;
  }

  private static int depth(String code) {
    int open = 0;
    int deepest = 0;
    for (int i = 0; i < code.length(); i++) {
      open += "([{".indexOf(code.charAt(i)) >= 0 ? 1 : ")]}".indexOf(code.charAt(i)) >= 0 ? -1 : 0;
      deepest = Math.max(deepest, open);
    }
    return deepest;
  }

  static Set<String> functionNames() {
    BuiltinFunctions functions = new BuiltinFunctions(FEEL.clock(), FEEL.valueMapper());
    return new TreeSet<>(CollectionConverters.asJavaCollection(functions.functionNames()));
  }

  /** The names of {@code a.b.c}; none for any other expression. */
  static List<String> path(Exp expression) {
    if (expression instanceof Ref reference) {
      return CollectionConverters.asJava(reference.names());
    }
    if (expression instanceof PathExpression selection) {
      List<String> owner = path(selection.path());
      return owner.isEmpty()
          ? owner
          : Stream.concat(owner.stream(), Stream.of(selection.key())).toList();
    }
    return List.of();
  }

  static boolean isDuration(Exp expression) {
    return expression instanceof ConstDayTimeDuration
        || expression instanceof ConstYearMonthDuration;
  }

  /** Whether this is a part of what follows {@code in} that only holds values together. */
  static boolean isTest(Exp expression) {
    return TESTS.stream().anyMatch(test -> test.isInstance(expression));
  }

  /** The expressions directly inside this one, from left to right. */
  static List<Exp> operands(Exp expression) {
    List<Exp> operands = new ArrayList<>();
    if (expression instanceof Product node) {
      node.productIterator().foreach(part -> collect(part, operands));
    }
    return operands;
  }

  private static List<Exp> collect(Object part, List<Exp> operands) {
    if (part instanceof Exp operand) {
      operands.add(operand);
    } else if (part instanceof camundajar.impl.scala.collection.Iterable<?> items) {
      items.foreach(item -> collect(item, operands));
    } else if (part instanceof Product holder) {
      holder.productIterator().foreach(item -> collect(item, operands));
    }
    return operands;
  }

  /** The names that the expression declares for its operands. */
  static List<String> declaredNames(Exp expression) {
    if (expression instanceof SomeItem some) {
      return keys(some.iterators());
    } else if (expression instanceof EveryItem every) {
      return keys(every.iterators());
    } else if (expression instanceof For loop) {
      return Stream.concat(keys(loop.iterators()).stream(), Stream.of("partial")).toList();
    } else if (expression instanceof ConstContext context) {
      return keys(context.entries());
    } else if (expression instanceof FunctionDefinition function) {
      return CollectionConverters.asJava(function.parameters());
    }
    return List.of();
  }

  private static List<String> keys(
      camundajar.impl.scala.collection.immutable.List<Tuple2<String, Exp>> entries) {
    return CollectionConverters.asJava(entries).stream().map(Tuple2::_1).toList();
  }
}
