package io.sluice.app.design;

import io.sluice.app.command.Context;
import io.sluice.app.command.ExitStatus;
import io.sluice.app.command.Output;
import io.sluice.app.command.ParameterOptions;
import io.sluice.app.command.SluiceCommand;
import io.sluice.core.SluiceException;
import io.sluice.core.project.Project;
import io.sluice.workers.runtime.Mappings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code sluice validate}. */
@Command(
    name = "validate",
    description = {
      "Check mappings against the databases.",
      "It reads catalogs and file headers, and never a row."
    })
public final class ValidateCommand implements SluiceCommand {
  @Parameters(paramLabel = "MAPPING", description = "The mappings' names. Default: all.")
  List<String> names = new ArrayList<>();

  @Mixin ParameterOptions parameters;

  record Verdict(String mapping, boolean valid, @Nullable String error, List<String> warnings) {}

  record Result(boolean valid, List<Verdict> mappings) {}

  @Override
  public ExitStatus run(Context context) {
    Project project = context.project();
    Output output = context.output();
    Map<String, String> values = parameters.values();
    if (!values.isEmpty() && names.isEmpty()) {
      throw SluiceException.invalid("--param needs a mapping: sluice validate MAPPING --param …");
    }
    List<Verdict> verdicts = new ArrayList<>();
    for (String name : names.isEmpty() ? project.folder().mappingNames() : names) {
      Verdict verdict = judge(project, name, values);
      verdicts.add(verdict);
      output.line(name + (verdict.valid() ? ": valid" : ": not valid"));
      Stream.concat(Stream.ofNullable(verdict.error()), verdict.warnings().stream())
          .forEach(output::note);
    }
    if (verdicts.isEmpty()) {
      output.line("sluice.yaml is valid. There are no mappings in mappings/ yet.");
    }
    boolean valid = verdicts.stream().allMatch(Verdict::valid);
    output.document(new Result(valid, verdicts));
    return valid ? ExitStatus.OK : ExitStatus.INVALID;
  }

  private static Verdict judge(Project project, String name, Map<String, String> values) {
    try {
      List<String> warnings =
          Mappings.validate(project, project.folder().relisted(name), values).stream()
              .filter(step -> step.warning() != null)
              .map(step -> "Warning for step '%s': %s".formatted(step.step(), step.warning()))
              .toList();
      return new Verdict(name, true, null, warnings);
    } catch (SluiceException e) {
      return new Verdict(name, false, e.getMessage(), List.of());
    }
  }
}
