package io.sluice.spi.source;

import io.sluice.spi.yaml.Section;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A kind of source besides files and databases, such as a web service or a queue. It serves as a
 * step's source and as a flow's source node alike. Implementations are found by {@code
 * ServiceLoader}, also in a project's {@code plugins/}, and are shared by all threads.
 *
 * <p>Its values are text, and are converted as a file's are, under the same {@code types}, {@code
 * date_format}, {@code years_from}, {@code decimal} and {@code null_text}.
 */
public interface RowSource {
  /** The key that makes a source of this kind, as {@code file} does for files. */
  String key();

  /** Its other keys. None may be the key of another kind of source or node. */
  default Set<String> options() {
    return Set.of();
  }

  /** What a source's {@code connection} must be. Without any, a source takes no connection. */
  default List<ServiceKind> connections() {
    return List.of();
  }

  /** Refuses wrong values of its keys, when the mapping is read. It connects to nothing. */
  default void check(Section options) {}

  /**
   * The columns, as far as they are known without reading rows. Without any, {@code validate}
   * cannot check a step against them. Rows may bring further ones.
   */
  default List<String> columns(SourceRequest request) {
    return List.of();
  }

  /**
   * Whether a run gets only the rows after the last one's position. Such a source cannot feed
   * {@code clear_target} or {@code delete_missing}, or more than one step.
   */
  default boolean hasPosition(Section options) {
    return false;
  }

  /**
   * Whether it gives the same rows in the same order whenever it starts at the same position, with
   * new rows only at the end. Then a load that committed only some chunks goes on after them.
   */
  default boolean isRepeatable(Section options) {
    return false;
  }

  /**
   * Gives all rows after the request's position, and consumes none: the load may yet fail, or be a
   * dry run. If it throws, none of them is loaded. An {@code IOException} is tried again.
   *
   * @return the position after them, which commits with the load; empty leaves it as it is
   */
  Optional<String> read(SourceRequest request, RowSink rows) throws IOException;

  /**
   * Hears that all rows up to the request's position are in the target or the error stack, and may
   * let go of them. It is told again before the next read, since a kill may have come between, so
   * it must be safe to repeat. A dry run never calls it.
   */
  default void afterCommit(SourceRequest request) throws IOException {}
}
