package io.sluice.connectors.history;

/**
 * A row as a run has read it, and as it then rests on the error stack.
 *
 * @param arrived its values before any fix
 * @param day the parameter of the run that read it
 * @param batch the number of that run
 * @param moment its place among all the rows that were ever read
 * @param fixedAt the number of the fix that it has; 0 for none
 */
record Arrival(Row values, Row arrived, int day, int batch, int moment, int fixedAt) {
  Arrival fixed(Row fixed, int fix) {
    return new Arrival(fixed, arrived, day, batch, moment, fix);
  }
}
