package io.sluice.engine.runtime;

import java.time.Duration;

/** What kind of cluster the engine stands for. */
public record Settings(boolean multiTenancy, Duration searchLag, Duration deploymentLag) {}
