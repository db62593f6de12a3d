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

  /** Where steps run side by side: those that {@code --from} or a failure has ruled out. */
  public static final String STEPS_SKIPPED = "stepsSkipped";

  /** Where steps run side by side: those that run whatever their {@code when} says. */
  public static final String STEPS_FORCED = "stepsForced";

  /** The name of the step that a job works on. */
  public static final String STEP = "step";

  /** Which part of a split source a job stages, from 1. */
  public static final String PART = "part";

  /** True for a step whose {@code when} gave neither true nor false. */
  public static final String UNDECIDED = "undecided";

  /** A step's {@code status}, {@code message} and counts, side by side in one object. */
  public static final String RESULT = "result";

  /** A single step's strategy as a mapping spells it, or {@code sql}. */
  public static final String STRATEGY = "strategy";

  /** The references of a mapping's documents, by the variables that it names. */
  public static final String DOCUMENTS = "documents";

  /** What a review is completed with: {@code replay} or {@code discard}. */
  public static final String DECISION = "decision";

  /** The name under which a review's discards are recorded. */
  public static final String DECIDED_BY = "decidedBy";

  private Variables() {}
}
