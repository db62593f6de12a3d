package io.sluice.core.mapping;

import io.sluice.spi.yaml.Origin;
import org.jspecify.annotations.Nullable;

/** One entry of a mapping's target load order. */
public sealed interface Step permits SqlStep, RunStep, CheckStep, LoadStep {
  String name();

  /** A FEEL condition; null means always. */
  @Nullable String when();

  OnFailure onFailure();

  Origin origin();
}
