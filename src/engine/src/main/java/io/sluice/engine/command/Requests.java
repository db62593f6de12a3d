package io.sluice.engine.command;

import com.google.common.math.LongMath;
import io.sluice.engine.feel.Json;
import io.sluice.engine.runtime.Engine;
import io.sluice.engine.runtime.Refusals;
import java.util.Map;

/** Checks that several calls share. */
final class Requests {
  private static final String DEFAULT_TENANT = "<default>";

  private Requests() {}

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusals.invalidArgument(otherwise);
    }
  }

  /** The tenant that a call is for. Without multi-tenancy it may name none, and with it it must. */
  static String tenant(Engine engine, String named) {
    if (!engine.settings().multiTenancy()) {
      require(
          named.isBlank() || named.equals(DEFAULT_TENANT),
          "The call names the tenant '" + named + "', but multi-tenancy is disabled");
      return DEFAULT_TENANT;
    }
    require(!named.isBlank(), "Multi-tenancy is enabled, but the call names no tenant");
    require(
        named.equals(DEFAULT_TENANT) || named.matches("[\\w.-]{1,31}"),
        "The tenant '"
            + named
            + "' must be at most 31 letters, digits, dots, dashes or underscores");
    return named;
  }

  static Map<String, Object> variables(String json) {
    try {
      return Json.document(json);
    } catch (IllegalArgumentException e) {
      throw Refusals.invalidArgument("The variables must be a JSON object: " + e.getMessage());
    }
  }

  /** The time at which a call that may wait gives up. A timeout of 0 asks for the default. */
  static long deadline(long requestTimeout, long byDefault) {
    return LongMath.saturatedAdd(
        System.currentTimeMillis(), requestTimeout == 0 ? byDefault : Math.max(0, requestTimeout));
  }
}
