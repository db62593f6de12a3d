package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step that checks the rows which a table has, and changes none. Names are as typed.
 *
 * @param history null where the table's rows are no versions
 */
public record CheckStep(
    String name,
    @Nullable String when,
    OnFailure onFailure,
    Origin origin,
    String table,
    List<DeclaredCheck> checks,
    @Nullable Versions history)
    implements Step {
  public CheckStep {
    checks = List.copyOf(checks);
  }

  /** Where a history table has its versions' key and times. */
  public record Versions(
      List<String> key, String from, String to, boolean allowsGaps, Origin origin) {
    static Versions read(Value value) {
      Section history = value.section("key", "from", "to", "allow_gaps");
      return new Versions(
          NameReader.someColumns(history.required("key")),
          history.required("from").text(),
          history.required("to").text(),
          history.flag("allow_gaps"),
          history.origin());
    }
  }
}
