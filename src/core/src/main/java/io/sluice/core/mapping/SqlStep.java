package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import org.jspecify.annotations.Nullable;

/** A step that runs the user's SQL. */
public record SqlStep(
    String name,
    @Nullable String when,
    OnFailure onFailure,
    Origin origin,
    String sql,
    boolean onReplay)
    implements Step {}
