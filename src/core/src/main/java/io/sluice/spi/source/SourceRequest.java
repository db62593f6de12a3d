package io.sluice.spi.source;

import io.sluice.spi.yaml.Section;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What a {@link RowSource} is asked for.
 *
 * @param options its keys, as the mapping has them
 * @param parameters the texts of those of the run's parameters that the options name as {@code
 *     :name}, and that have a value
 * @param position what the last committed read returned; empty at first, and under {@code --full}
 * @param dryRun whether nothing will be loaded, as also under {@code validate}
 */
public record SourceRequest(
    Section options,
    Optional<ServiceSettings> connection,
    Map<String, String> parameters,
    Optional<String> position,
    boolean dryRun,
    Path projectFolder) {}
