package io.sluice.app.starter;

import io.sluice.app.command.Context;
import io.sluice.app.command.Preflight;
import io.sluice.core.Json;
import io.sluice.core.SluiceException;
import io.sluice.core.input.file.SourceFiles;
import io.sluice.core.mapping.Mapping;
import io.sluice.core.mapping.MappingReader;
import io.sluice.core.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options from which {@code load} and {@code infer} write a mapping. */
final class MappingOptions {
  static final String HINT =
      "An option of the source goes on the command line, as --option KEY=VALUE.";

  /** How messages name the options of a file. */
  private static final Pattern NAMES_OPTION = Pattern.compile("`\\w+(: [^`]+)?`|'types'");

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "COLUMNS",
      description =
          "The columns that identify a row. With them, a later load updates; without, it appends.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The table's database. Default: the project's only one.")
  @Nullable String connection;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description =
          "Set one of the file's options, such as date_format=dd/MM/yyyy. May be repeated.")
  Map<String, String> options = new LinkedHashMap<>();

  static String nameOf(String table) {
    return table.replace("\"", "").replaceAll("[^\\w-]", "_");
  }

  /** A file as a mapping names it: from the project's folder, if it lies within. */
  static String pathOf(Context context, String typed) {
    Path file = context.resolve(Path.of(typed));
    Path folder = context.host().folder().toAbsolutePath().normalize();
    if (SourceFiles.matching(folder, file.toString()).isEmpty()) {
      throw SluiceException.invalid("There is no file %s.".formatted(file));
    }
    return (file.startsWith(folder) ? folder.relativize(file) : file).toString();
  }

  /** Checks a mapping that is in no file, so that no fault may point to one. */
  static <T> T check(Project project, String name, String text, Function<Mapping, T> check) {
    try {
      return Preflight.of(
          () -> check.apply(MappingReader.read(name, text, project.folder().plugins())));
    } catch (SluiceException e) {
      String fault = e.getMessage().replaceAll("mappings/%s\\.yaml(:\\d+)?: ".formatted(name), "");
      throw new SluiceException(
          e.kind(), NAMES_OPTION.matcher(fault).find() ? fault + "\n" + HINT : fault, e);
    }
  }

  static String scalar(String text) {
    return text.matches("(?!(?i)null$)\\w[\\w./-]*") ? text : Json.write(text);
  }

  /** The connection that is meant. */
  String connectionIn(Project project) {
    Set<String> names = project.folder().settings().connections().keySet();
    if (connection == null ? names.size() != 1 : !names.contains(connection)) {
      throw SluiceException.invalid(
          "Name the table's database with --connection: one of %s."
              .formatted(String.join(", ", names)));
    }
    return connection == null ? names.iterator().next() : connection;
  }

  /** The lines that the options add to the source. A list or a map is YAML already. */
  List<String> optionLines() {
    return options.entrySet().stream()
        .map(
            option ->
                scalar(option.getKey())
                    + ": "
                    + (option.getValue().matches("\\[.*]|\\{.*}")
                        ? option.getValue()
                        : scalar(option.getValue())))
        .toList();
  }

  /**
   * The mapping's text.
   *
   * @param source its lines
   * @param evolves whether the table is Sluice's to alter
   */
  String mapping(Project project, List<String> source, String table, boolean evolves) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "connection: " + scalar(connectionIn(project)),
                "steps:",
                "  - name: " + scalar(nameOf(table)),
                "    source:"));
    Stream.concat(source.stream(), optionLines().stream())
        .forEach(line -> lines.add("      " + line));
    lines.add("    target: " + scalar(table));
    lines.add("    create: true");
    if (evolves) {
      lines.add("    evolve: true");
    }
    if (!key.isEmpty()) {
      lines.add("    strategy: incremental_update");
      lines.add(
          key.stream()
              .map(String::strip)
              .map(MappingOptions::scalar)
              .collect(Collectors.joining(", ", "    key: [", "]")));
    }
    return String.join("\n", lines) + "\n";
  }
}
