package io.sluice.bpmn;

/** The job types of Sluice's tasks. Running instances outlive a release, so none ever changes. */
public final class JobTypes {
  /** Opens a run, or adopts the one that its starter opened. */
  public static final String BEGIN = "sluice:begin";

  /** For a single step in a drawn model: joins the open run, or opens one for this step alone. */
  public static final String BEGIN_STEP = "sluice:begin-step";

  /** Runs a SQL or {@code check_table} step, {@code pre} or a {@code post}. */
  public static final String SQL = "sluice:sql";

  /** Raises the incident of {@code on_failure: suspend}, and completes once that is resolved. */
  public static final String SUSPEND = "sluice:suspend";

  /**
   * Follows the steps where {@code post} needs it: tries blocked deletes again, and gives the run's
   * status so far.
   */
  public static final String STATUS = "sluice:status";

  /** Records the run's final status. */
  public static final String END = "sluice:end";

  /** Throws a BPMN error with variables, which an error end event cannot do. */
  public static final String THROW = "sluice:throw";

  /** Opens a steward's review, or takes its decision. */
  public static final String REVIEW = "sluice:review";

  public static final String STAGE = "sluice:stage";
  public static final String PART = "sluice:part";
  public static final String GATHER = "sluice:gather";
  public static final String RECYCLE = "sluice:recycle";
  public static final String CHECK = "sluice:check";
  public static final String ISOLATE = "sluice:isolate";
  public static final String APPLY = "sluice:apply";
  public static final String TRACE = "sluice:trace";
  public static final String DROP = "sluice:drop";

  private JobTypes() {}
}
