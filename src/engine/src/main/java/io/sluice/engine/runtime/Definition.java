package io.sluice.engine.runtime;

import io.sluice.engine.state.Table;
import java.util.Map;

/**
 * One deployed version of a process.
 *
 * @param resourceKey the key of its file among the documents
 * @param messageStarts the ids of its message start events, by message name
 */
public record Definition(
    long key,
    String tenant,
    String processId,
    int version,
    long deploymentKey,
    long resourceKey,
    String resourceName,
    String checksum,
    Map<String, String> messageStarts)
    implements Table.Row {}
