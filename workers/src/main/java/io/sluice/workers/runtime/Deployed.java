package io.sluice.workers.runtime;

import io.sluice.api.PublicApi;

/**
 * A process in the engine. Deploying the same bytes again gives the same version.
 *
 * @param resource the file's name
 * @param key the process definition's key
 */
@PublicApi
public record Deployed(String resource, String processId, int version, long key) {}
