package io.sluice.connectors.text;

import io.sluice.spi.source.FileOptions;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a format makes of a source's options, kept from one of its files to the next. */
public final class Prepared<T> {
  private final Function<FileOptions, T> preparation;
  private volatile @Nullable Last<T> last;

  private record Last<T>(FileOptions options, T result) {}

  public Prepared(Function<FileOptions, T> preparation) {
    this.preparation = preparation;
  }

  // Equal options of a later run may name a copybook or schema that has changed.
  @SuppressWarnings("ReferenceEquality")
  public T of(FileOptions options) {
    Last<T> known = last;
    if (known == null || known.options() != options) {
      known = new Last<>(options, preparation.apply(options));
      last = known;
    }
    return known.result();
  }
}
