package io.sluice.bpmn;

/**
 * The names of process variables. {@code docs/processes.md} says which job takes and gives which.
 */
public final class Variables {
  public static final String MAPPING = "mapping";
  public static final String RUN_ID = "runId";

  /** The run whose drawn model has called this one's. */
  public static final String CALLER_RUN_ID = "callerRunId";

  public static final String CONNECTION = "connection";
  public static final String MODE = "mode";
  public static final String PARAMS = "params";
  public static final String FROM = "from";

  /** The run's status so far. */
  public static final String STATUS = "status";

  /** Each step's {@link #RESULT}, by the step's name. */
  public static final String STEPS = "steps";

  /** The name of the step that a job works on. */
  public static final String STEP = "step";

  /** True for a step whose {@code when} gave neither true nor false. */
  public static final String UNDECIDED = "undecided";

  /** A step's {@code status}, {@code message} and counts, side by side in one object. */
  public static final String RESULT = "result";

  /** The first row that {@code pre} gave. */
  public static final String ROW = "row";

  /** A single step's strategy as a mapping spells it, or {@code sql}. */
  public static final String STRATEGY = "strategy";

  /** Whether a single step opened its run, and so must end it. */
  public static final String OWN_RUN = "ownRun";

  /** Whether a single step has {@code errors.review}. */
  public static final String REVIEWED = "reviewed";

  /** The references of a mapping's documents, by the variables that it names. */
  public static final String DOCUMENTS = "documents";

  /** What the form of a review shows; null if there is nothing to review. */
  public static final String REVIEW = "review";

  /** What a review is completed with: {@code replay} or {@code discard}. */
  public static final String DECISION = "decision";

  /** The name under which a review's discards are recorded. */
  public static final String DECIDED_BY = "decidedBy";

  public static final String OUTCOME = "outcome";
  public static final String POLICY = "policy";
  public static final String AUTO_TRACE = "autoTrace";
  public static final String BAD_ROWS = "badRows";
  public static final String WITHIN_LIMITS = "withinLimits";

  private Variables() {}
}
