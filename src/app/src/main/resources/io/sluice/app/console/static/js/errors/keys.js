// The keys of a spreadsheet.

/** @import { Grid } from "./grid.js" */
import { newDialog } from "../dialog.js";
import { control, h, show } from "../dom.js";
import { button, table } from "../widgets.js";
import { showStory } from "./story.js";
import { takeBack } from "./undo.js";

const SCREEN = 15;

/** @type {Record<string, [down: number, right: number]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-SCREEN, 0],
  PageDown: [SCREEN, 0],
};

/** @type {Record<string, (grid: Grid) => unknown>} */
const COMMANDS = {
  Enter: ({ sheet }) => sheet.edit(false),
  F2: ({ sheet }) => sheet.edit(false),
  F8: ({ sheet }) => sheet.moveToNextFault(),
  Delete: ({ sheet }) => sheet.paste([[null]]),
  Backspace: ({ sheet }) => sheet.paste([[null]]),
  Escape: (grid) => grid.leave(),
  "Shift+Enter": ({ sheet }) => sheet.moveBy(-1, 0),
  "Shift+ ": (grid) => grid.tickMarked(),
  "Alt+Enter": ({ sheet }) => showStory(sheet.stack, sheet.rows[sheet.cursor.line]?.id ?? ""),
  "Control+a": ({ sheet }) => [sheet.moveTo({ line: 0, column: 0 }), sheet.moveBy(Infinity, Infinity, true)],
  "Control+d": ({ sheet }) => sheet.fillDown(),
  "Control+z": ({ sheet }) => takeBack(sheet.stack),
};

/** @type {[keys: string, effect: string][]} */
const HELP = [
  ["Arrows, Tab, Home, End", "Move. With Shift, mark a block. With Ctrl, go to the edge."],
  ["F8", "Go to the next faulty cell"],
  ["Any text", "Replace the value"],
  ["Enter, F2, double click", "Edit the value. Enter or Tab saves it, Escape cancels, and Shift+Enter adds a line."],
  ["Delete", "Set the marked cells to null"],
  ["Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut and paste a block, also to and from a spreadsheet"],
  ["Ctrl+D", "Fill down"],
  ["Ctrl+Z", "Take back your last edit"],
  ["Shift+Space", "Tick the marked rows"],
  ["Alt+Enter", "Open the row's history"],
  ["Escape", "Leave the table"],
];

/** @type {(grid: Grid, event: KeyboardEvent) => boolean} */
function whileTyping({ sheet }, event) {
  const move = MOVES[event.key];
  if (event.key === "Escape") {
    sheet.editor = null;
  } else if (event.key === "Enter" && (event.shiftKey || event.altKey)) {
    const input = control(event);
    input.setRangeText("\n", input.selectionStart ?? 0, input.selectionEnd ?? 0, "end");
    input.dispatchEvent(new Event("input"));
  } else if (event.key === "Enter") {
    sheet.moveBy(1, 0);
  } else if (event.key === "F2") {
    sheet.edit(false);
  } else if (event.key === "F8") {
    sheet.moveToNextFault();
  } else if (move && sheet.editor?.overtypes && !event.shiftKey) {
    sheet.moveBy(...move);
  } else {
    return false;
  }
  return true;
}

/** @type {(grid: Grid, event: KeyboardEvent) => boolean} */
function whileMoving(grid, event) {
  const far = event.ctrlKey || event.metaKey;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const command = COMMANDS[[far && "Control", event.altKey && "Alt", event.shiftKey && "Shift", key].filter(Boolean).join("+")];
  const move = MOVES[key];
  if (command) {
    grid.attempt(() => command(grid));
  } else if (move && !event.altKey) {
    const stride = far ? Number.MAX_SAFE_INTEGER : 1;
    grid.sheet.moveBy(move[0] * stride, move[1] * stride, event.shiftKey);
  } else if (key === "Home" || key === "End") {
    const edge = key === "Home" ? -Infinity : Infinity;
    grid.sheet.moveBy(far ? edge : 0, edge, event.shiftKey);
  } else {
    return false;
  }
  return true;
}

/**
 * Returns whether the key was the table's. Past its first or last cell, Tab is the page's.
 * @type {(grid: Grid, event: KeyboardEvent) => boolean}
 */
export function pressKey(grid, event) {
  if (event.isComposing) {
    return false;
  }
  if (event.key === "Tab") {
    return grid.sheet.advance(event.shiftKey ? -1 : 1);
  }
  return grid.sheet.editor ? whileTyping(grid, event) : whileMoving(grid, event);
}

export function showKeys() {
  const dialog = newDialog("Keys");
  const title = h(
    "div",
    { class: "row spread" },
    h("h2", {}, "Keys"),
    button("Close", () => dialog.close()),
  );
  const keys = table(
    [
      ["Key", ([names]) => h("kbd", {}, names), "nowrap"],
      ["Does", ([, effect]) => effect],
    ],
    HELP,
    ([names]) => names,
  );
  show(dialog, h("div", { class: "fields" }, title, keys));
  dialog.className = "wide";
  dialog.showModal();
}
