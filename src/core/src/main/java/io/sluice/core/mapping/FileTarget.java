package io.sluice.core.mapping;

import io.sluice.core.sql.ParameterValue;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that a step writes.
 *
 * @param path may hold {@link Placeholders}, among them {@link #RUN_ID}
 * @param connection null for a file of this machine
 * @param types SQL type names by column, for those that are not to keep their own
 * @param allowsFormulas whether CSV may hold text that a spreadsheet would run
 * @param root the name of XML's outermost element
 * @param row the name of XML's element for a row
 */
public record FileTarget(
    String path,
    @Nullable String connection,
    Format format,
    Map<String, String> types,
    char delimiter,
    boolean allowsFormulas,
    String root,
    String row) {
  public static final String RUN_ID = "{:run_id}";
  public static final Pattern XML_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_.-]*");

  /** What the name's ending stands for. */
  public enum Format {
    CSV,
    JSON_LINES,
    PARQUET,
    XML
  }

  public FileTarget {
    types = Copies.ordered(types);
  }

  /** What messages and stored positions call it. No table has such a name. */
  public String name() {
    return "file " + path + (connection == null ? "" : " on '" + connection + "'");
  }

  /** Whether each run puts its file in the place of the last one's. */
  public boolean isReplaced() {
    return !path.contains(RUN_ID);
  }

  /** A replay has only the mended rows, so its file never replaces that of a run. */
  public String pathOf(Map<String, ParameterValue> values, boolean replays) {
    String own =
        replays && isReplaced() ? path.replaceFirst("\\.\\w+$", "-" + RUN_ID + "$0") : path;
    return Placeholders.path(own, values);
  }

  /** The target's name, be it a table or a file. */
  static String nameOf(Value target) {
    return target.isMap() ? read(target).name() : target.text();
  }

  /** Refuses the options under which a file would not be whole, or would lose rows. */
  void check(LoadStep step, boolean readsOnce, Strategy.Faults faults) {
    faults.refuse(
        step.strategy().matchesByKey(),
        "A file cannot be updated. Use the strategy 'control_append' or 'append'.",
        "strategy");
    faults.refuse(step.bulk(), "'bulk' does not apply to a file. Remove it.", "bulk");
    faults.refuse(
        step.recovery().resumes(),
        "A file is written whole, so the 'recovery' strategy 'resume' does not apply. Use 'restart'.",
        "recovery");
    faults.refuse(
        step.origin().children().containsKey("clear_target"),
        "'clear_target' does not apply to a file, which is replaced unless its name has "
            + RUN_ID
            + ". Remove it.",
        "clear_target");
    faults.refuse(
        isReplaced() && (readsOnce || step.watermark() != null),
        "Each run reads only new rows, and would replace the file of the last with them. Put %s in the file's name, in quotes."
            .formatted(RUN_ID),
        "target");
  }

  /** Refuses a step that would replace another's file. */
  static void refuseShared(List<LoadStep> steps) {
    Set<String> replaced = new HashSet<>();
    for (LoadStep step : steps) {
      if (step.file() != null && step.file().isReplaced() && !replaced.add(step.target())) {
        throw step.origin()
            .at("target")
            .invalid(
                "An earlier step writes the %s too, and would lose its rows. Give this one another name."
                    .formatted(step.target()));
      }
    }
  }

  static FileTarget read(Value value) {
    Section target =
        value.section("file", "connection", "types", "delimiter", "formulas", "root", "row");
    Value file = target.required("file");
    String path = file.text();
    if (path.replaceAll("\\{:\\w+}", "").matches(".*[*?{}].*")) {
      throw file.mustBe(
          "the path of one file, in which only parameters and " + RUN_ID + " are filled in");
    }
    String ending = path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    Format format =
        switch (ending) {
          case "csv", "tsv" -> Format.CSV;
          case "jsonl", "ndjson" -> Format.JSON_LINES;
          case "parquet" -> Format.PARQUET;
          case "xml" -> Format.XML;
          default ->
              throw file.mustBe(
                  "a name that ends in .csv, .tsv, .jsonl, .ndjson, .parquet or .xml");
        };
    target.refuse(
        format == Format.CSV ? List.of() : List.of("delimiter", "formulas"),
        "a ." + ending + " file");
    target.refuse(
        format == Format.XML ? List.of() : List.of("root", "row"), "a ." + ending + " file");
    return new FileTarget(
        path,
        target.optional("connection", Value::text),
        format,
        target.or("types", types -> NameReader.byColumn(types, NameReader::sqlType), Map.of()),
        target
            .or("delimiter", FileSourceReader::delimiter, ending.equals("tsv") ? "\t" : ",")
            .charAt(0),
        target.flag("formulas"),
        target.or("root", FileTarget::xmlName, "rows"),
        target.or("row", FileTarget::xmlName, "row"));
  }

  private static String xmlName(Value value) {
    if (!XML_NAME.matcher(value.text()).matches()) {
      throw value.mustBe("a name of letters, digits, _ . and -, with a letter first");
    }
    return value.text();
  }
}
