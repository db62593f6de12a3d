// Error rows on their way through a spreadsheet's file.

/** @import { View } from "../dom.js" */
/** @import { Filter } from "./filter.js" */
/** @import { Stack } from "./stack.js" */
import { ask } from "../dialog.js";
import { control, h } from "../dom.js";
import { count } from "../format.js";
import { isAtLeast } from "../roles.js";
import { button, notice, quiet } from "../widgets.js";
import { report } from "./undo.js";
import { changeLine } from "./values.js";

const ADVICE =
  "Changed cells become fixes, and “discard” in the column sluice:action closes a row. You see the changes before they are made.";

/** @param {Api.ImportPreview} preview */
function forecast({ fixed, discarded, unchanged, declared_whole, first, ignored }) {
  /** @param {Api.RowEdit} edit */
  const line = ({ id, action, changes }) => {
    const what = action === "discard" ? "discarded" : changes.length > 0 ? changes.map(changeLine) : "let through as it is";
    return h("tr", {}, h("th", { scope: "row" }, `Row ${id}`), h("td", {}, what));
  };
  const more = fixed + discarded - first.length;
  return h(
    "div",
    { class: "lines preview" },
    h(
      "strong",
      {},
      `This fixes ${count(fixed, "row")}, discards ${count(discarded, "row")} and leaves ${count(unchanged, "row")} unchanged.`,
    ),
    declared_whole > 0 && notice("warning", `It declares ${count(declared_whole, "malformed row")} whole.`),
    ignored.length > 0 && notice("warning", `Ignored, because the rows have no such column: ${ignored.join(", ")}`),
    h("div", { class: "scrolls" }, h("table", { class: "values" }, h("tbody", {}, first.map(line)))),
    more > 0 && quiet(`… and ${count(more, "more row")}`),
  );
}

/**
 * A browser tells of no change when the same file, edited meanwhile, is chosen again.
 * @param {Event} event
 */
function unchoose(event) {
  control(event).value = "";
}

/** @param {Stack} stack */
function askForFile(stack) {
  /** @type {{ file: File, encoding: string | null, preview: Api.ImportPreview } | null} */
  let chosen = null;
  /** @param {FormData} form */
  const changed = async (form) => {
    const file = /** @type {File} */ (form.get("file"));
    const encoding = /\.csv$/i.test(file.name) ? String(form.get("encoding")) : null;
    chosen = null;
    chosen = file.name ? { file, encoding, preview: await stack.previewImport(file, encoding) } : null;
  };
  ask(() => {
    const rows = chosen ? chosen.preview.fixed + chosen.preview.discarded : 0;
    return {
      title: "Import an edited export",
      content: [
        h("p", { class: "quiet" }, ADVICE),
        h("label", {}, "File", h("input", { type: "file", name: "file", accept: ".xlsx,.csv", required: true, onclick: unchoose })),
        h("label", {}, "Encoding of a .csv file", h("input", { name: "encoding", defaultValue: "UTF-8", required: true })),
        chosen && forecast(chosen.preview),
      ],
      verb: rows > 0 ? `Change ${count(rows, "row")}` : "Import",
      blocked: rows === 0,
      changed,
      act: async () => chosen && report(stack, await stack.import(chosen.file, chosen.encoding)),
    };
  });
}

/** @type {(stack: Stack, filter: Filter) => View} */
export function fileButtons(stack, filter) {
  const exports = ["xlsx", "csv"].map((format) => button(`Export .${format}`, () => stack.export(filter, format)));
  return h("div", { class: "row" }, exports, isAtLeast("steward", stack.mapping) && button("Import…", () => askForFile(stack)));
}
