package io.sluice.core.input.values;

/** What comes first in a date such as {@code 03/04/2024}. The names are stored with bad rows. */
public enum DateOrder {
  /** Such a date has no reading. */
  UNSETTLED,
  DAY_FIRST,
  MONTH_FIRST
}
