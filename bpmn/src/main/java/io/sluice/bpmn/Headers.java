package io.sluice.bpmn;

/** The task headers of Sluice's jobs. They name things, and never hold SQL. */
public final class Headers {
  /** On {@link JobTypes#BEGIN}: {@code true} in a model that replays. */
  public static final String REPLAY = "replay";

  /** On {@link JobTypes#BEGIN}: the generated model's fingerprint. */
  public static final String MODEL = "model";

  /** On {@link JobTypes#SQL}: {@link #PRE} or {@link #POST}. Without it, the job is a SQL step. */
  public static final String HOOK = "hook";

  public static final String PRE = "pre";
  public static final String POST = "post";

  /** With {@link #PRE}: the columns that conditions read from its row, as a JSON array. */
  public static final String COLUMNS = "columns";

  /** With {@link #POST}: which of them, counted from 1. */
  public static final String NUMBER = "number";

  /** On {@link JobTypes#THROW}: the code to throw. */
  public static final String ERROR_CODE = "errorCode";

  /** On {@link JobTypes#REVIEW}: {@link #OPEN} before the user task, and {@code close} after it. */
  public static final String REVIEW = "review";

  public static final String OPEN = "open";

  private Headers() {}
}
