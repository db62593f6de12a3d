package io.sluice.core.review;

import io.sluice.api.PublicApi;
import io.sluice.spi.yaml.Keyword;

/** What a steward decides about the rows of a review that are still open. */
@PublicApi
public enum Decision implements Keyword {
  REPLAY,
  DISCARD
}
