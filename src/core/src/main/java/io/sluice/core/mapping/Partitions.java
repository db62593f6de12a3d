package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import io.sluice.spi.yaml.Value;
import org.jspecify.annotations.Nullable;

/**
 * Into how many parts a step's staging is split at most.
 *
 * @param by the source's column whose ranges are the parts; null for its primary key, and for files
 */
public record Partitions(int count, @Nullable String by) {
  private static final int MOST = 64;

  static Partitions read(Value value) {
    if (!value.isMap()) {
      return new Partitions((int) value.whole(1, MOST), null);
    }
    Section partitions = value.section("count", "by");
    return new Partitions(
        (int) partitions.required("count").whole(1, MOST), partitions.optional("by", Value::text));
  }

  /** Why this source cannot be split in this way, as far as the mapping alone shows it. */
  @Nullable String faultWith(Source source) {
    if (source instanceof Source.File file && !file.isDocument()) {
      if (by != null) {
        return "'partitions' gives each part whole files, so 'by' has no effect. Remove it.";
      }
      return file.path().replaceAll("\\{:\\w+}", "").matches(".*[*?\\[{].*")
          ? null
          : "'partitions' gives each part whole files, and '%s' is only one. Remove it, or name several files with a glob."
              .formatted(file.path());
    }
    if (!source.isDatabase()) {
      return "'partitions' needs a 'file', 'table' or 'query' source. Remove it.";
    }
    return by == null && source.querySql().isPresent()
        ? "'partitions' needs the column whose ranges split the query, as in {count: %d, by: id}."
            .formatted(count)
        : null;
  }
}
