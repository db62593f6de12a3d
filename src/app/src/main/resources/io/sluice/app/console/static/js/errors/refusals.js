// Shows the values that were refused, on every page, until each is saved or dropped.

/** @import { Draft } from "./drafts.js" */
/** @import { View } from "../dom.js" */
import { h, part, show } from "../dom.js";
import { count } from "../format.js";
import { errorsLink } from "../links.js";
import { button, message } from "../widgets.js";
import { drafts } from "./drafts.js";
import { stackOf } from "./stack.js";
import { code } from "./values.js";

/**
 * What the cell holds, as far as this tab knows.
 * @param {Draft} draft
 */
function present(draft) {
  const row = stackOf(draft.mapping).rows.get(draft.id);
  return row ? (row.row[draft.column] ?? null) : draft.replaces;
}

/** @param {Draft} draft */
const line = (draft) =>
  h("li", {}, `Row ${draft.id}, ${draft.column}: you typed `, code(draft.value), ", and it holds ", code(present(draft)));

/** @type {(mapping: string, refusal: string, block: Draft[]) => View} */
function panel(mapping, refusal, block) {
  const again = block.map((draft) => ({ ...draft, replaces: present(draft), refusal: undefined }));
  const overrules = block.some((draft) => present(draft) !== draft.replaces);
  const title = h("strong", {}, `${count(block.length, "value")} not saved in `, h("a", { href: errorsLink(mapping) }, mapping));
  const ways = h(
    "div",
    { class: "row" },
    button(overrules ? "Save mine over it" : "Save again", () => drafts.save(mapping, again), { class: "primary" }),
    button("Drop mine", () => drafts.drop(block)),
  );
  return h(
    "div",
    { class: "notice error lines", key: `${mapping} ${refusal}` },
    title,
    message(refusal),
    h("ul", {}, block.map(line)),
    ways,
  );
}

export function showRefusals() {
  const refused = drafts.all().filter((draft) => draft.refusal);
  const panels = [...Map.groupBy(refused, (draft) => draft.mapping)].flatMap(([mapping, own]) =>
    [...Map.groupBy(own, (draft) => draft.refusal ?? "")].map(([refusal, block]) => panel(mapping, refusal, block)),
  );
  show(part("refusals"), panels);
}
