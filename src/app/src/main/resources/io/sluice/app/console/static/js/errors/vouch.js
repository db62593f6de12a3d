// Lets through a row that only a person can judge: a malformed one, or one that may be older than the target's.

/** @import { Attributes, View } from "../dom.js" */
/** @import { Stack } from "./stack.js" */
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { isAtLeast } from "../roles.js";
import { button } from "../widgets.js";
import { asSeen } from "./stack.js";
import { report } from "./undo.js";
import { valuesTable } from "./values.js";

const MALFORMED = {
  verb: "Declare it whole",
  warning:
    "Its line could not be split into fields, so values may be cut off or in the wrong column. The next replay takes it as shown here.",
};
const OLDER = {
  verb: "Load it all the same",
  warning: "The target's row with this key may be newer. The next replay replaces it with this one.",
};

/** @type {(stack: Stack, row: Api.GridRow, attributes?: Attributes) => View} */
export function vouchButton(stack, row, attributes) {
  const { verb, warning } = row.doubt === "malformed" ? MALFORMED : OLDER;
  const current = () => stack.rows.get(row.id) ?? row;
  const question = () => ({
    title: `Row ${row.id}`,
    content: [h("p", {}, warning), valuesTable(current())],
    verb,
    act: async () => report(stack, await stack.change("fix", () => ({ ...asSeen([current()]), whole: true }))),
  });
  const allowed = isAtLeast("steward", stack.mapping) && !(row.doubt === "malformed" && row.hidden.length > 0);
  return row.doubt && allowed && button(`${verb}…`, () => stack.inTurn(() => ask(question)), attributes);
}
