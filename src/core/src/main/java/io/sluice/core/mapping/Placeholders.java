package io.sluice.core.mapping;

import io.sluice.core.SluiceException;
import io.sluice.core.sql.ParameterValue;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Suggestions;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The parameters in a path or another text, written as in {@code in/sales_{:day}.csv}. */
public final class Placeholders {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{:(\\w+)}");

  /** What would make a glob of a name, lead to another folder or drive, or hide a file. */
  private static final Pattern UNFIT_FOR_PATH =
      Pattern.compile("\\A\\z|\\A\\.|\\A\\p{Alpha}:|[/\\\\*?\\[\\]{},\\p{Cntrl}]");

  private Placeholders() {}

  public static Stream<String> in(String text) {
    return PLACEHOLDER.matcher(text).results().map(found -> found.group(1));
  }

  /** Those in the paths of the files that a step reads, itself or through its flow. */
  public static Stream<String> inSourcesOf(Mapping mapping, LoadStep step) {
    return mapping.sourcesOf(step).flatMap(Placeholders::inSource);
  }

  /** A text with its values. One that is not known, as in {@code validate}, stays as written. */
  public static String fill(String text, Map<String, ParameterValue> values) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    Optional.ofNullable(values.get(found.group(1)))
                        .map(ParameterValue::text)
                        .orElse(found.group())));
  }

  /** A path with all its values. */
  public static String path(String written, Map<String, ParameterValue> values) {
    String path = fill(written, values);
    Optional<String> open = in(path).findFirst();
    if (open.isPresent()) {
      throw SluiceException.failed(
          "The file %s is known only with a value for '%s'. Give one with --param"
              .formatted(written, open.get()));
    }
    return path;
  }

  /** Refuses a value that a path of the mapping takes, unless it is part of one plain name. */
  public static void requireFit(Mapping mapping, String name, String value) {
    if (UNFIT_FOR_PATH.matcher(value).find()
        && mapping.loadSteps().stream()
            .flatMap(step -> inPathsOf(mapping, step))
            .anyMatch(name::equals)) {
      throw SluiceException.invalid(
          "The parameter '%s' goes into a path, so it cannot be '%s'. Give a value that is not empty, starts with no dot, and has none of / \\ * ? [ ] { } ,"
              .formatted(name, value));
    }
  }

  /** A glob for the path with any values. */
  static String asGlob(String path) {
    return PLACEHOLDER.matcher(path).replaceAll("*");
  }

  /** Refuses a name that no run has a value for. */
  static void check(Mapping mapping) {
    for (LoadStep step : mapping.loadSteps()) {
      inPathsOf(mapping, step).forEach(name -> requireDeclared(mapping, name, step.origin()));
    }
    for (RunStep step : mapping.runSteps()) {
      step.params()
          .forEach(
              (name, text) ->
                  in(text)
                      .forEach(
                          used ->
                              requireDeclared(mapping, used, step.origin().at("params", name))));
    }
    String trigger = mapping.triggers().file();
    if (trigger != null && in(trigger).findAny().isPresent()) {
      throw mapping
          .origin()
          .at("triggers", "file")
          .invalid(
              "A file trigger looks before there is a run, so it has no parameters. Write * in their place.");
    }
  }

  private static void requireDeclared(Mapping mapping, String name, Origin origin) {
    if (!name.equals("run_id") && !mapping.params().containsKey(name)) {
      throw origin.invalid(
          "{:%s} is not declared under 'params'. %s"
              .formatted(name, Suggestions.suggest(name, mapping.params().keySet())));
    }
  }

  private static Stream<String> inPathsOf(Mapping mapping, LoadStep step) {
    return Stream.concat(
        inSourcesOf(mapping, step),
        Stream.ofNullable(step.file()).flatMap(file -> in(file.path())));
  }

  private static Stream<String> inSource(Source source) {
    return source.files().flatMap(file -> in(file.path()));
  }
}
