package io.sluice.core.mapping;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A step's {@code errors} options.
 *
 * @param max null means no limit
 * @param semanticKey null means that a newer row supersedes an open one instead of waiting
 * @param unit the input columns by which rows load together or not at all; may be empty
 * @param review null means that the run does not wait for a steward
 */
public record ErrorHandling(
    ErrorPolicy policy,
    @Nullable Limit max,
    boolean recycle,
    boolean autoTrace,
    @Nullable SemanticKey semanticKey,
    List<String> unit,
    @Nullable Review review) {}
