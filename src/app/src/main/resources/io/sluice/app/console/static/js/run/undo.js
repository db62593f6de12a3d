// Taking a run back, after a dry run has shown what that would do.

/** @import { View } from "../dom.js" */
import { post, runPath } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { runLink } from "../links.js";
import { isAtLeast } from "../roles.js";
import { button, message, notice } from "../widgets.js";

/** @type {(run: Api.Head, dry: boolean) => Promise<Api.Run>} */
const undo = (run, dry) => post(`${runPath(run.run)}/undo`, { dry_run: dry });

/** @param {Api.Step} step */
function findings(step) {
  const changes = [
    step.deleted > 0 && `deletes ${count(step.deleted, "row")}`,
    step.updated > 0 && `changes ${count(step.updated, "row")} back`,
    step.inserted > 0 && `brings ${count(step.inserted, "row")} back`,
  ].filter(Boolean);
  return (
    step.status !== "skipped" && [
      h("p", {}, h("strong", {}, step.name), changes.length > 0 && `: ${changes.join(", ")}`),
      step.message && notice("error", message(step.message)),
      step.notes.map(({ kind, text }) => (kind === "warning" ? notice("warning", message(text)) : h("p", { class: "quiet" }, text))),
    ]
  );
}

/** @param {Api.Head} run */
async function askToUndo(run) {
  const dry = await undo(run, true);
  ask(() => ({
    title: `Undo this run of ${run.mapping}?`,
    content: [h("p", {}, dry.message), dry.steps.map(findings)],
    verb: "Undo the run",
    danger: true,
    blocked: dry.status === "error",
    act: async () => location.assign(runLink((await undo(run, false)).run)),
  }));
}

/** @type {(run: Api.RunDetail) => View} */
export const undoButton = (run) => run.undoable_until && isAtLeast("operator", run.mapping) && button("Undo", () => askToUndo(run));

/** @type {(run: Api.RunDetail) => View} */
export const undoneNotice = (run) => run.undone_by && notice("warning", message(`Run ${run.undone_by} has undone this one.`));
