package io.sluice.core.sql;

import io.sluice.api.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * The value of a {@code :name} in SQL.
 *
 * @param type the type's name as the mapping gives it, such as {@code date}
 * @param text the value's canonical text
 */
@PublicApi
public record ParameterValue(String type, @Nullable String text) {}
