// Why a row is where it is.

/** @import { View } from "../dom.js" */
/** @import { Stack } from "./stack.js" */
import { h } from "../dom.js";
import { badge, button, quiet } from "../widgets.js";
import { isOpen } from "./stack.js";
import { showStory } from "./story.js";
import { vouchButton } from "./vouch.js";

/** @type {(label: string, work: () => unknown) => View} */
const link = (label, work) => button(label, work, { class: "link", tabindex: -1 });

/** @type {(stack: Stack, row: Api.GridRow, goTo: (column: string) => void) => View} */
export function why(stack, row, goTo) {
  const { behind } = row;
  const state = row.edited && isOpen(row) ? badge("fixed", "edited") : row.state !== "rejected" && badge(row.state);
  if (row.state === "held") {
    const wait = behind
      ? quiet(
          "Waits behind ",
          link(`row ${behind}`, () => showStory(stack, behind)),
        )
      : quiet("Its turn comes at the next replay");
    return h("p", {}, state, wait);
  }
  const reasons = row.reasons.map(({ check, inputs, message }, index) => {
    const column = row.faulty.find((name) => inputs.includes(name));
    const name = column ? link(check, () => goTo(column)) : quiet(check);
    return h("p", { class: row.edited ? "quiet" : null, title: message }, index === 0 && state, name, `: ${message}`);
  });
  return [reasons.length > 0 ? reasons : state, vouchButton(stack, row, { class: "link", tabindex: -1 })];
}
