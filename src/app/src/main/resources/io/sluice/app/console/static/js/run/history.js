// Runs as a table and as a chart.

/** @import { View } from "../dom.js" */
/** @import { Column } from "../widgets.js" */
import { h } from "../dom.js";
import { duration, isDry, loaded, modeName, number, rejected, secondsOf, time, total } from "../format.js";
import { mappingLink, runLink } from "../links.js";
import { badge, card, quiet, table } from "../widgets.js";

/** @type {Record<string, string>} */
const FORECASTS = { success: "would succeed", warning: "would warn", error: "would fail" };

/**
 * The status of a run, or of one of its steps. That of a dry run must not pass for a load's.
 * @type {(run: Api.Head, status?: string) => View}
 */
export const statusBadge = (run, status = run.status) =>
  isDry(run) && FORECASTS[status] ? badge(status === "success" ? "dry" : `dry ${status}`, FORECASTS[status]) : badge(status);

/** @type {(rows: (run: Api.Run) => number) => (run: Api.Run) => View} */
const written = (rows) => (run) => (isDry(run) ? quiet("–") : number(rows(run)));

/** @type {Column<Api.Run>[]} */
const COLUMNS = [
  ["Started", (run) => h("a", { href: runLink(run.run) }, time(run.started_at)), "nowrap"],
  ["Mapping", (run) => h("a", { href: mappingLink(run.mapping) }, run.mapping), "name"],
  ["Kind", modeName, "nowrap"],
  ["By", (run) => run.started_by],
  ["Status", (run) => statusBadge(run)],
  ["Duration", duration, "number nowrap"],
  ["Rows in", (run) => number(total(run, "staged")), "number"],
  ["Loaded", written(loaded), "number"],
  ["Unchanged", written((run) => total(run, "unchanged")), "number"],
  ["Rejected or held", written(rejected), "number"],
  ["Not written", written((run) => total(run, "remaining")), "number"],
];

/** @type {(runs: Api.Run[], options: { withMapping: boolean }) => View} */
export function runsTable(runs, { withMapping }) {
  const columns = COLUMNS.filter(([name]) => withMapping || name !== "Mapping");
  return table(columns, runs, (run) => run.run);
}

/**
 * Two bars for each run, its rows and its time, the oldest first. A dry run loads nothing and has none.
 * @param {Api.Run[]} newestFirst
 */
export function runsChart(newestFirst) {
  const runs = newestFirst.filter((run) => !isDry(run)).reverse();
  const most = Math.max(0, ...runs.map((run) => loaded(run) + rejected(run)));
  const longest = runs.toSorted((one, other) => secondsOf(other) - secondsOf(one))[0];
  if (!longest) {
    return null;
  }
  /** @type {(kind: string, rows: number) => View} */
  const share = (kind, rows) => rows > 0 && h("span", { class: kind, style: { height: `${(100 * rows) / most}%` } });
  /** @param {Api.Run} run */
  const link = (run) => {
    const rows = `${number(loaded(run))} loaded, ${number(rejected(run))} rejected or held`;
    const label = `${run.mapping}, ${time(run.started_at)}, ${run.status} after ${duration(run)}: ${rows}`;
    // The table below has the same links, so the keyboard passes over these.
    return { key: run.run, href: runLink(run.run), title: label, "aria-label": label, tabindex: -1 };
  };
  /** @param {Api.Run} run */
  const bar = (run) => h("a", link(run), share("loaded", loaded(run)), share("rejected", rejected(run)));
  /** @param {Api.Run} run */
  const span = (run) => {
    const kind = run.status === "error" || run.status === "aborted" ? "failed" : "took";
    return h("a", link(run), h("span", { class: kind, style: { height: `${(100 * secondsOf(run)) / secondsOf(longest)}%` } }));
  };
  const keys = Object.entries({ loaded: "Loaded", rejected: "Rejected or held", took: "Time", failed: "Failed" });
  const legend = h(
    "ul",
    { class: "legend" },
    keys.map(([kind, name]) => h("li", { class: kind }, name)),
  );
  const ends = runs.filter((_, index) => index === 0 || index === runs.length - 1).map((run) => h("span", {}, time(run.started_at)));
  const chart = h(
    "div",
    { class: "chart padded" },
    h("div", { class: "scale" }, h("span", {}, number(most)), h("span", {}, "0")),
    h("div", { class: "bars" }, runs.map(bar)),
    h("div", { class: "scale" }, h("span", {}, duration(longest)), h("span", {}, "0")),
    h("div", { class: "times" }, runs.map(span)),
    h("div", { class: "period row spread" }, ends),
  );
  return card("Rows and time, by run", legend, chart);
}
