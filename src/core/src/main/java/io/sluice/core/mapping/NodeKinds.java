package io.sluice.core.mapping;

import io.sluice.spi.yaml.Section;
import java.util.List;

/** Knows the kinds of flow node. It is a service because their classes depend on this package. */
public interface NodeKinds {

  /** All but the sources. */
  List<NodeKind> all();

  /** The node that reads a source. */
  Operation reading(Source source, Section node);
}
