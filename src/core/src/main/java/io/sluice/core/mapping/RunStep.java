package io.sluice.core.mapping;

import io.sluice.core.sql.ParameterValue;
import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A step that runs another mapping, and takes its status.
 *
 * @param params that mapping's, as texts with {@link Placeholders} for those of this one
 */
public record RunStep(
    String name,
    @Nullable String when,
    OnFailure onFailure,
    Origin origin,
    String mapping,
    Map<String, String> params)
    implements Step {
  public RunStep {
    params = Copies.ordered(params);
  }

  static RunStep read(Section step, String name, @Nullable String when, OnFailure onFailure) {
    step.allowOnly(List.of("name", "when", "after", "on_failure", "run", "params"), "a 'run' step");
    return new RunStep(
        name,
        when,
        onFailure,
        step.origin(),
        NameReader.label(step.required("run").text(), "mapping", step.origin().at("run")),
        step.or("params", params -> params.byKey(RunStep::parameter), Map.of()));
  }

  /** The values that it passes on, in a run with these. */
  public Map<String, String> values(Map<String, ParameterValue> own) {
    Map<String, String> values = new TreeMap<>();
    params.forEach((name, text) -> values.put(name, Placeholders.fill(text, own)));
    return values;
  }

  /** Alone, a parameter may be written as in SQL. */
  private static String parameter(Value value) {
    if (value.isNull()) {
      throw value.invalid("cannot be null. Give a value, or leave it out to take its default.");
    }
    return value.raw().replaceFirst("\\A:[A-Za-z_]\\w*\\z", "{$0}");
  }
}
