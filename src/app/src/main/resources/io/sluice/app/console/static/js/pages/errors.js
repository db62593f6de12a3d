// A mapping's error stack. The address holds the filter, so a view can be shared.

/** @import { View } from "../dom.js" */
/** @import { Filter } from "../errors/filter.js" */
import { getMapping, messageOf } from "../api.js";
import { h, show } from "../dom.js";
import { bulkBar } from "../errors/bulk.js";
import { drafts } from "../errors/drafts.js";
import { fileButtons } from "../errors/files.js";
import { filterBar, isFiltered, readFilter, reasonsList } from "../errors/filter.js";
import { Grid } from "../errors/grid.js";
import { showRefusals } from "../errors/refusals.js";
import { stackOf } from "../errors/stack.js";
import { count } from "../format.js";
import { errorsLink, homeLink, mappingLink } from "../links.js";
import { complain } from "../notices.js";
import { isAtLeast } from "../roles.js";
import { button, empty, linkButton, message, notice, quiet, trail } from "../widgets.js";
import { mappingHeading } from "./heading.js";

/** @type {(name: string, filter: Filter, after: string | null) => View} */
function nothing(name, filter, after) {
  if (isFiltered(filter) || after) {
    return empty(
      "No row matches",
      "Values are compared exactly, letter case included.",
      linkButton(errorsLink(name), "Show all open rows"),
    );
  }
  const advice = "Nothing waits to be fixed. Rows that a run rejects appear here, with their reasons.";
  return empty("No open rows", advice, linkButton(errorsLink(name, { state: "closed" }), "Show closed rows"));
}

/** @param {Api.Summary} summary */
function editedRows(summary) {
  const rows = summary.steps.reduce((sum, step) => sum + step.edited, 0);
  return rows > 0 && notice("fixed", `${count(rows, "open row")} edited. Replay checks the open rows again, and loads those that pass.`);
}

/** @type {import("../main.js").Page} */
export async function errorsPage({ root, name, query, signal }) {
  trail(["Mappings", homeLink], [name, mappingLink(name)], ["Error stack"]);
  const filter = readFilter(query);
  const after = query.get("after");
  const stack = stackOf(name);
  /** @type {Set<string>} */
  const ticked = new Set();
  /** @type {Map<string, Grid>} */
  const grids = new Map();
  /** @type {Api.Page} */
  let page = { rows: [], next: null, revision: 0 };
  /** @type {Api.Summary} */
  let summary = { mapping: name, open: 0, steps: [] };
  let fault = "";
  let drawing = false;
  /** Counting reads all open rows, so edits that come meanwhile share one more count. */
  let [counting, uncounted] = [false, false];
  const mapping = await getMapping(name);
  if ("error" in mapping) {
    return show(
      root,
      mappingHeading(mapping, 0, "errors"),
      empty(
        "The rows cannot be shown",
        null,
        button("Try again", () => location.reload()),
      ),
    );
  }

  /** @param {Api.GridRow[]} rows */
  function tables(rows) {
    const steps = Map.groupBy(rows, (row) => row.step);
    for (const step of steps.keys()) {
      grids.set(step, grids.get(step) ?? new Grid(stack, ticked, draw));
    }
    return [...grids].map(([step, grid]) => {
      grid.sheet.update(steps.get(step) ?? []);
      return steps.has(step) && grid.view(steps.size > 1 && `Step ${step}`);
    });
  }

  function rowsCard() {
    const rows = page.rows.map((row) => stack.rows.get(row.id) ?? row);
    /** @type {(label: string, to: string | null) => View} */
    const turn = (label, to) => linkButton(errorsLink(name, { ...filter, after: to }), label);
    const paging = h("div", { class: "row" }, after && turn("First page", null), page.next && turn("Next page", page.next));
    // A mistyped filter is shown beside the controls that mend it.
    const none = fault ? empty("These rows cannot be shown", message(fault), button("Try again", reload)) : nothing(name, filter, after);
    return h(
      "section",
      { class: "card", "aria-label": "Rows" },
      h("header", { class: "row spread" }, filterBar(name, filter), fileButtons(stack, filter)),
      (rows.length > 0 || stack.edits.length > 0) && isAtLeast("steward", name) && bulkBar({ stack, rows, filter, ticked }),
      tables(rows),
      rows.length > 0 ? h("footer", { class: "row spread" }, quiet(`${count(rows.length, "row")} on this page`), paging) : none,
    );
  }

  function draw() {
    // Drawing may take an open cell away, which saves it and asks for another drawing.
    if (drawing) {
      return queueMicrotask(draw);
    }
    drawing = true;
    const aside = h("div", { class: "stack" }, reasonsList(summary, filter), editedRows(summary));
    show(root, mappingHeading(mapping, summary.open, "errors"), h("div", { class: "errors" }, aside, rowsCard()));
    drawing = false;
    for (const grid of grids.values()) {
      grid.sync();
    }
  }

  async function recount() {
    uncounted = true;
    while (!counting && uncounted) {
      [counting, uncounted] = [true, false];
      summary = await stack.summary().catch(() => summary);
      counting = false;
      draw();
    }
  }

  async function readRows() {
    try {
      page = await stack.page({ ...filter, after });
      fault = "";
    } catch (error) {
      fault = messageOf(error);
      // Rows that are on the screen stay there.
      if (page.rows.length > 0) {
        complain(error);
      }
    }
    draw();
    showRefusals();
  }

  function reload() {
    return Promise.all([readRows(), recount()]);
  }

  drafts.addEventListener("change", draw, { signal });
  stack.addEventListener("edit", recount, { signal });
  stack.addEventListener("outdated", reload, { signal });
  root.addEventListener("shown", () => [...grids.values()].map((grid) => grid.reveal()));
  const commit = () => [...grids.values()].map((grid) => grid.sheet.commit());
  signal.addEventListener("abort", commit);
  addEventListener("beforeunload", commit, { signal, capture: true });
  await reload();
}
