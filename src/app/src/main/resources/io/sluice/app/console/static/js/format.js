// Numbers, times and runs in words.

/** @type {Record<string, string>} */
const MODES = { run: "Run", replay: "Replay", dry_run: "Dry run", dry_replay: "Dry replay", undo: "Undo", dry_undo: "Dry undo" };

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @type {(value: number, noun: string) => string} */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {string} instant */
export const time = (instant) => new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {string} instant */
export function ago(instant) {
  const minutes = Math.floor((Date.now() - Date.parse(instant)) / 60000);
  const hours = Math.floor(minutes / 60);
  return `${hours < 1 ? count(Math.max(1, minutes), "minute") : hours < 48 ? count(hours, "hour") : count(Math.floor(hours / 24), "day")} ago`;
}

/** @param {Api.Head} run */
export const secondsOf = (run) => Math.max(0, ((run.ended_at ? Date.parse(run.ended_at) : Date.now()) - Date.parse(run.started_at)) / 1000);

/** @param {Api.Head} run */
export function duration(run) {
  const seconds = secondsOf(run);
  if (seconds < 60) {
    return `${seconds.toFixed(run.ended_at ? 1 : 0)} s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {{ mode: string }} run */
export const modeName = ({ mode }) => MODES[mode] ?? mode;

/** @param {Api.Head} run */
export const isDry = (run) => run.mode.startsWith("dry_");

/** @param {Api.Head} run */
export const hasEnded = (run) => run.status !== "running" && run.status !== "suspended";

/**
 * Adds up some counts over all of a run's steps.
 * @type {(run: Api.Run, ...counts: (Api.Count | "staged" | "remaining")[]) => number}
 */
export const total = (run, ...counts) => run.steps.flatMap((step) => counts.map((name) => step[name])).reduce((sum, rows) => sum + rows, 0);

/** @param {Api.Run} run */
export const loaded = (run) => total(run, "inserted", "updated", "deleted");

/** @param {Api.Run} run */
export const rejected = (run) => total(run, "rejected", "held");
