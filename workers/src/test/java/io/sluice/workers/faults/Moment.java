package io.sluice.workers.faults;

/** A kind of point in a job's work. */
enum Moment {
  /** It is about to begin a transaction. */
  BEGIN,
  /** It is about to send a statement. */
  STATEMENT,
  BEFORE_COMMIT,
  /** The database has committed, and the job does not know yet. */
  AFTER_COMMIT,
  /** It is about to tell the engine its outcome. */
  ANSWER
}
