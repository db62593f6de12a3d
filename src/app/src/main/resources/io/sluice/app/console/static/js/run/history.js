// Runs as a table and as a chart.

/** @import { View } from "../dom.js" */
/** @import { Column } from "../widgets.js" */
import { h } from "../dom.js";
import { duration, isDry, loaded, modeName, number, rejected, time, total } from "../format.js";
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
 * One bar for each run, the oldest first. A dry run loads nothing and has none.
 * @param {Api.Run[]} newestFirst
 */
export function runsChart(newestFirst) {
  const runs = newestFirst.filter((run) => !isDry(run)).reverse();
  const most = Math.max(0, ...runs.map((run) => loaded(run) + rejected(run)));
  if (most === 0) {
    return null;
  }
  /** @type {(kind: string, rows: number) => View} */
  const share = (kind, rows) => rows > 0 && h("span", { class: kind, style: { height: `${(100 * rows) / most}%` } });
  /** @param {Api.Run} run */
  const bar = (run) => {
    const label = `${run.mapping}, ${time(run.started_at)}: ${number(loaded(run))} loaded, ${number(rejected(run))} rejected or held`;
    // The table below has the same links, so the keyboard passes over these.
    const link = { key: run.run, href: runLink(run.run), title: label, "aria-label": label, tabindex: -1 };
    return h("a", link, share("loaded", loaded(run)), share("rejected", rejected(run)));
  };
  const legend = h("ul", { class: "legend" }, h("li", { class: "loaded" }, "Loaded"), h("li", { class: "rejected" }, "Rejected or held"));
  const ends = runs.filter((_, index) => index === 0 || index === runs.length - 1).map((run) => h("span", {}, time(run.started_at)));
  const chart = h(
    "div",
    { class: "chart padded" },
    h("div", { class: "scale" }, h("span", {}, number(most)), h("span", {}, "0")),
    h("div", { class: "bars" }, runs.map(bar)),
    h("div", { class: "period row spread" }, ends),
  );
  return card("Rows over time", legend, chart);
}
