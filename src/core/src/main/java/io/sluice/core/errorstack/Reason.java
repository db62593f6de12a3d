package io.sluice.core.errorstack;

import com.fasterxml.jackson.core.type.TypeReference;
import io.sluice.core.Json;
import java.util.List;

/**
 * One cause of a row's rejection.
 *
 * @param check the constraint, declared check, lookup or column that refused it
 * @param columns the target columns at fault, or the input columns of a lookup or of {@code types}
 * @param inputs the input columns that feed them: the ones to fix
 */
public record Reason(
    String kind, String check, List<String> columns, List<String> inputs, String message) {

  /** The message for a row that would replace a target row which may be newer. */
  public static final String MAY_BE_OLDER =
      "its key has changed since it arrived, and the target's row with the new key may be newer. Discard it, or fix it once more, even to the same values, to load it all the same";

  /** Reads a stack's {@code reasons}. */
  public static List<Reason> listOf(String json) {
    return Json.read(json, new TypeReference<List<Reason>>() {});
  }
}
