// Says what an edit did, and takes edits back.

/** @import { Stack } from "./stack.js" */
import { count } from "../format.js";
import { toast } from "../notices.js";
import { button } from "../widgets.js";
import { drafts } from "./drafts.js";

/** @type {(stack: Stack, which?: Parameters<Stack["undo"]>[0]) => Promise<void>} */
export async function takeBack(stack, which) {
  // The last thing typed is then not the last edit.
  if (!which && drafts.all().some((draft) => draft.mapping === stack.mapping && draft.refusal)) {
    throw new Error("Nothing was taken back. First save or drop the values that were refused.");
  }
  const { undone } = await stack.undo(which);
  toast(`Took back the edit of ${count(undone, "row")}.`);
}

/** @type {(stack: Stack, answer: Api.EditAnswer) => void} */
export function report(stack, { fixed, discarded, unchanged, edit }) {
  const parts = [
    fixed > 0 && `Fixed ${count(fixed, "row")}.`,
    discarded > 0 && `Discarded ${count(discarded, "row")}.`,
    unchanged > 0 && `Left ${count(unchanged, "row")} unchanged.`,
  ];
  toast(parts.filter(Boolean).join(" "), edit && button("Take back", () => takeBack(stack, { edit }), { class: "link" }));
}
