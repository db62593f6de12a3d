package io.sluice.core.ledger;

import io.sluice.api.PublicApi;
import org.jspecify.annotations.Nullable;

/** How a step ended, or how it stands. */
@PublicApi
public record StepResult(String name, Status status, @Nullable String message, Counts counts) {}
