// Fixing and discarding many rows at once: the ticked ones, or all that match the filter.

/** @import { View } from "../dom.js" */
/** @import { Filter } from "./filter.js" */
/** @import { Stack } from "./stack.js" */
import { isConflict } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { button, quiet } from "../widgets.js";
import { drafts } from "./drafts.js";
import { showKeys } from "./keys.js";
import { asSeen, isOpen } from "./stack.js";
import { report, takeBack } from "./undo.js";

/**
 * Some rows, counted. The server changes exactly these, or none.
 * @typedef {{ rows: number, malformed: number, request: object, words: string }} Scope
 */
/** @typedef {{ stack: Stack, sample: Api.GridRow[], measure: () => Promise<Scope> }} Target */

const OPEN_STATES = ["open", "rejected", "held"];

/** @type {(stack: Stack, ticked: Set<string>) => Api.GridRow[]} */
const tickedRows = (stack, ticked) => [...ticked].flatMap((id) => stack.rows.get(id) ?? []).filter(isOpen);

/** @type {(stack: Stack, ticked: Set<string>) => Promise<Scope>} */
async function ofTicks(stack, ticked) {
  const rows = await stack.inTurn(() => tickedRows(stack, ticked));
  const malformed = rows.filter((row) => row.doubt === "malformed").length;
  return { rows: rows.length, malformed, request: asSeen(rows), words: "These are the rows that you ticked." };
}

/** @type {(stack: Stack, shown: Filter) => Promise<Scope>} */
async function ofFilter(stack, shown) {
  const filter = { ...shown, state: OPEN_STATES.find((state) => state === shown.state) ?? "open" };
  const { rows, malformed, seen } = await stack.count(filter);
  return { rows, malformed, request: { filter, seen }, words: "These are all the open rows that match the filter, on every page." };
}

/**
 * Counts the rows, and does so again after a conflict, so that the next try can succeed.
 * @param {Target} target
 */
async function counted({ stack, measure }) {
  const state = {
    scope: await measure(),
    /** @type {(action: "fix" | "discard", rest?: object) => Promise<void>} */
    apply: async (action, rest) => {
      try {
        report(stack, await stack.change(action, () => ({ ...state.scope.request, ...rest })));
      } catch (error) {
        state.scope = isConflict(error) ? await measure() : state.scope;
        throw error;
      }
    },
  };
  return state;
}

/** @param {Target} target */
async function askForValue(target) {
  const state = await counted(target);
  const columns = [...new Set(target.sample.flatMap((row) => row.columns.filter((name) => !row.hidden.includes(name))))];
  const blamed = target.sample.flatMap((row) => row.faulty).find((name) => columns.includes(name));

  const choice = { column: blamed ?? columns[0] ?? "", to: "value" };
  /** @type {(name: "column" | "to", options: string[][]) => View} */
  const select = (name, options) =>
    h(
      "select",
      { name, value: choice[name] },
      options.map(([value, label = value]) => h("option", { value }, label)),
    );
  /** @param {number} rows */
  const wholeBox = (rows) =>
    h(
      "label",
      { class: "check" },
      h("input", { type: "checkbox", name: "whole" }),
      `Also declare ${count(rows, "malformed row")} whole. Otherwise a malformed row gets the value, and stays rejected.`,
    );
  ask(() => ({
    title: `Set a value in ${count(state.scope.rows, "row")}`,
    content: [
      h("p", { class: "quiet" }, state.scope.words),
      h(
        "label",
        {},
        "Column",
        select(
          "column",
          columns.map((name) => [name]),
        ),
      ),
      h("label", {}, "Set it to", select("to", [["value", "this value"], ["null"], ["empty", "the empty string"]])),
      h(
        "label",
        {},
        "Value",
        h("input", { name: "value", required: true, autofocus: true, autocomplete: "off", disabled: choice.to !== "value" }),
      ),
      state.scope.malformed > 0 && wholeBox(state.scope.malformed),
    ],
    verb: `Change ${count(state.scope.rows, "row")}`,
    blocked: state.scope.rows === 0,
    changed: (form) => void Object.assign(choice, { column: form.get("column"), to: form.get("to") }),
    act: (form) =>
      state.apply("fix", { values: { [choice.column]: choice.to === "empty" ? "" : form.get("value") }, whole: form.has("whole") }),
  }));
}

/** @param {Target} target */
async function askToDiscard(target) {
  const state = await counted(target);
  const effect = "They are closed without being loaded. Until the next run of their step, you can take that back.";
  ask(() => ({
    title: `Discard ${count(state.scope.rows, "row")}?`,
    content: h("p", {}, `${state.scope.words} ${effect}`),
    verb: `Discard ${count(state.scope.rows, "row")}`,
    danger: true,
    blocked: state.scope.rows === 0,
    act: () => state.apply("discard"),
  }));
}

/** @param {Stack} stack */
function progress(stack) {
  const own = drafts.all().filter((draft) => draft.mapping === stack.mapping);
  if (own.some((draft) => draft.refusal)) {
    return h("span", { class: "unsaved" }, "Not all is saved");
  }
  return quiet(own.length > 0 ? "Saving…" : stack.edits.length > 0 ? "All saved" : "Type over a cell, or paste a block.");
}

/** @type {(view: { stack: Stack, rows: Api.GridRow[], filter: Filter, ticked: Set<string> }) => View} */
export function bulkBar({ stack, rows, filter, ticked }) {
  const chosen = tickedRows(stack, ticked);
  const some = { stack, sample: chosen, measure: () => ofTicks(stack, ticked) };
  const all = { stack, sample: rows.filter(isOpen), measure: () => ofFilter(stack, filter) };
  const actions =
    chosen.length > 0
      ? [
          h("strong", {}, `${count(chosen.length, "row")} ticked`),
          button("Set a value…", () => askForValue(some)),
          button("Discard…", () => askToDiscard(some), { class: "danger" }),
        ]
      : all.sample.length > 0 && [
          button("Set in all…", () => askForValue(all)),
          button("Discard all…", () => askToDiscard(all), { class: "danger" }),
        ];
  const own = h(
    "div",
    { class: "row" },
    button("Take back", () => takeBack(stack), { disabled: stack.edits.length === 0, title: "Take back your last edit (Ctrl+Z)" }),
    button("Keys", showKeys),
    h("span", { id: "progress", role: "status" }, progress(stack)),
  );
  return h("div", { class: `bulk row spread${chosen.length > 0 ? " active" : ""}` }, own, h("div", { class: "row" }, actions));
}
