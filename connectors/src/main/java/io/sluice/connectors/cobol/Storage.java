package io.sluice.connectors.cobol;

import io.sluice.spi.yaml.Keyword;

/** What a copybook leaves open about a file. */
record Storage(CodePage page, Records records, Occurs occurs, Floats floats) {
  /** What parts one record from the next. */
  enum Records implements Keyword {
    FIXED,
    LINES,
    RDW
  }

  /** What becomes of the room for entries that DEPENDING ON leaves unused. */
  enum Occurs implements Keyword {
    CLOSED,
    RESERVED
  }

  enum Floats implements Keyword {
    IBM,
    IEEE
  }
}
