// What the console's API answers. ApiTypesTest writes this file from the Java records.
declare namespace Api {
  type Count = "read" | "recycled" | "filtered" | "inserted" | "updated" | "unchanged" | "deleted" | "rejected" | "held" | "superseded" | "cleared";
  interface Attention {
    late: Array<Late>;
    open: Array<Backlog>;
  }
  interface Backlog {
    mapping: string;
    step: string;
    kind: string;
    check: string;
    rows: number;
    oldest: string;
    by_age: Array<number>;
  }
  interface Change {
    column: string;
    from: string | null;
    to: string | null;
  }
  interface Closing {
    how: string;
    run: string;
    at: string;
  }
  interface DeclaredStep {
    name: string;
    target: string | null;
    run: string | null;
    after: Array<string>;
  }
  interface Edit {
    action: string;
    by: string;
    at: string;
    changes: Array<Change>;
    declared_whole: boolean;
  }
  interface EditAnswer {
    fixed: number;
    discarded: number;
    unchanged: number;
    edit: string | null;
    rows: Array<GridRow>;
  }
  interface EditPreview extends Outcome {
    declared_whole: number;
    first: Array<RowEdit>;
  }
  interface Extent {
    rows: number;
    malformed: number;
    seen: string;
  }
  interface GridRow extends Row {
    columns: Array<string>;
    hidden: Array<string>;
    faulty: Array<string>;
    before: Record<string, string | null>;
    behind: string | null;
    doubt: string | null;
  }
  interface GridStory extends GridRow, History {
  }
  interface Group {
    kind: string;
    check: string;
    rows: number;
    example: string;
  }
  interface Head {
    run: string;
    mapping: string;
    mode: string;
    status: string;
    message: string | null;
    started_at: string;
    ended_at: string | null;
  }
  interface History {
    edits: Array<Edit>;
    closing: Closing | null;
    waits_for: string | null;
    holds_back: number;
    next_in_line: Array<string>;
  }
  interface ImportPreview extends EditPreview {
    ignored: Array<string>;
  }
  interface Job {
    step: string;
    phase: string;
    state: string;
  }
  interface Label {
    node: string;
    kind: string;
    inputs: Array<string>;
    repeatable: boolean;
    deterministic: boolean;
    why: string;
  }
  interface Late {
    mapping: string;
    cause: string;
    due: string;
  }
  interface LoginWays {
    password: boolean;
    provider: boolean;
  }
  interface Mapping {
    name: string;
    params: Array<Param>;
    steps: Array<DeclaredStep>;
    flow: Array<Label>;
  }
  interface MappingFault {
    name: string;
    error: string;
    last_run: Head | null;
  }
  interface MappingState extends Mapping {
    last_run: Head | null;
    failed_run: Head | null;
    open: number;
  }
  interface Outcome {
    fixed: number;
    discarded: number;
    unchanged: number;
  }
  interface Page {
    rows: Array<GridRow>;
    next: string | null;
    revision: number;
  }
  interface Param {
    name: string;
    type: string;
    default: string | null;
  }
  interface Reason {
    kind: string;
    check: string;
    columns: Array<string>;
    inputs: Array<string>;
    message: string;
  }
  interface ReasonCount {
    step: string;
    kind: string;
    check: string;
    rows: number;
  }
  interface Review extends Record<Count, number> {
    run: string;
    mapping: string;
    step: string;
    opened_at: string;
    assignee: string | null;
    candidate_groups: Array<string>;
    reasons: Array<ReasonCount>;
  }
  interface Row {
    id: string;
    step: string;
    run: string;
    state: string;
    file: string | null;
    line: number | null;
    row: Record<string, string | null>;
    reasons: Array<Reason>;
    last_run: string;
    revision: number;
    stored_at: string;
    fixed_at: string | null;
    edited: boolean;
  }
  interface RowEdit {
    id: string;
    action: string;
    changes: Array<Change>;
  }
  interface Run extends Head {
    started_by: string | null;
    params: Record<string, string | null>;
    steps: Array<Step>;
  }
  interface RunDetail extends Run {
    resumable: boolean;
    undoable_until: string | null;
    undone_by: string | null;
    reviews: Array<Review>;
    reasons: Array<ReasonCount>;
    jobs: Array<Job>;
    definition: Mapping;
  }
  interface RunDiagram {
    xml: string;
    path: Record<string, string>;
  }
  interface Step extends StepCounts {
    staged: number;
    remaining: number;
  }
  interface StepCounts extends Record<Count, number> {
    name: string;
    status: string;
    message: string | null;
    notes: Array<StepNote>;
  }
  interface StepNote {
    kind: string;
    text: string;
    value: string | null;
  }
  interface StepSummary {
    step: string;
    rejected: number;
    held: number;
    found: number;
    edited: number;
    reasons: Array<Group>;
  }
  interface Summary {
    mapping: string;
    open: number;
    steps: Array<StepSummary>;
  }
  interface Undone {
    undone: number;
  }
  interface Visitor {
    user: string;
    login: boolean;
    roles: Record<string, string>;
  }
}
