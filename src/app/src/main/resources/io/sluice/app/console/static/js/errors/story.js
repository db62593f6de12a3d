// One error row in full: its values, its history and its place in line.

/** @import { View } from "../dom.js" */
/** @import { Stack } from "./stack.js" */
import { newDialog } from "../dialog.js";
import { h, show } from "../dom.js";
import { count, time } from "../format.js";
import { runLink } from "../links.js";
import { isAtLeast } from "../roles.js";
import { badge, button, notice, quiet } from "../widgets.js";
import { asSeen, isOpen } from "./stack.js";
import { takeBack } from "./undo.js";
import { changeLine, valuesTable } from "./values.js";
import { vouchButton } from "./vouch.js";

/** @type {Record<string, string>} */
const ACTIONS = { fix: "Fixed", discard: "Discarded", undo: "Taken back" };

/** @param {Api.GridStory} row */
function history(row) {
  /** @type {(instant: string, ...what: View[]) => View} */
  const entry = (instant, ...what) => h("li", {}, quiet(`${time(instant)} · `), ...what);
  /** @param {string} id */
  const run = (id) => h("a", { href: runLink(id) }, id);
  const edits = row.edits.map((edit) =>
    entry(edit.at, `${edit.declared_whole ? "Declared whole" : ACTIONS[edit.action]} by ${edit.by}`, edit.changes.map(changeLine)),
  );
  const last = row.closing
    ? entry(row.closing.at, h("span", { class: "sentence" }, `${row.closing.how} by run `), run(row.closing.run))
    : row.last_run !== row.run && h("li", {}, "Last judged by run ", run(row.last_run));
  return h("ol", { class: "history" }, entry(row.stored_at, "Stored by run ", run(row.run)), edits, last);
}

/** @type {(stack: Stack, id: string) => Promise<void>} */
export async function showStory(stack, id) {
  const row = await stack.inTurn(() => stack.story(id));
  const dialog = newDialog(`Row ${id}`);
  /** @param {string} otherId */
  const other = (otherId) => button(`Row ${otherId}`, () => Promise.all([dialog.close(), showStory(stack, otherId)]), { class: "link" });
  const source = row.file && ` · ${row.file}${row.line ? `, line ${row.line}` : ""}`;
  const title = h("div", { class: "row title" }, h("h2", {}, `Row ${id}`), badge(row.state), quiet(`Step ${row.step}`, source));
  const holding = `It holds back ${count(row.holds_back, "later row")} with the same semantic key or unit.`;
  const undoable = row.state === "discarded" || (row.edited && isOpen(row));
  const actions = h(
    "footer",
    { class: "row", onclick: () => dialog.close() },
    undoable && isAtLeast("steward", stack.mapping) && button("Take back the last edit", () => takeBack(stack, asSeen([row]))),
    vouchButton(stack, row),
  );
  const content = h(
    "div",
    { class: "fields" },
    h(
      "div",
      { class: "row spread" },
      title,
      button("Close", () => dialog.close()),
    ),
    row.reasons.map((reason) => notice(row.state === "resolved" ? "past" : "error", `${reason.check} (${reason.kind}): ${reason.message}`)),
    row.waits_for && notice("held", "It goes through once the row ahead of it is loaded or discarded.", other(row.waits_for)),
    row.holds_back > 0 && notice("held", holding, h("div", { class: "row" }, row.next_in_line.map(other))),
    valuesTable(row),
    h("h3", {}, "History"),
    history(row),
    actions,
  );
  show(dialog, content);
  dialog.className = "wide";
  dialog.showModal();
}
