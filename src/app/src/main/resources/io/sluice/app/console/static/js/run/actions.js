// The buttons that start and steer runs.

/** @import { View } from "../dom.js" */
import { mappingPath, post, runPath } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { drafts } from "../errors/drafts.js";
import { hasEnded, modeName } from "../format.js";
import { runLink } from "../links.js";
import { toast } from "../notices.js";
import { pollNow } from "../poll.js";
import { isAtLeast } from "../roles.js";
import { button } from "../widgets.js";

/** @type {Set<string>} */
const resumed = new Set();

/** @param {Api.Head} run */
export const wasResumed = (run) => resumed.has(run.run);

/** @type {(mapping: Api.Mapping, mode: string) => Promise<void>} */
async function start(mapping, mode) {
  await drafts.requireSaved(mapping.name);
  // Open rows keep the values of the run that read them, so a replay may leave a parameter out.
  const optional = mode.endsWith("replay");
  /** @param {FormData} form */
  const act = async (form) => {
    const given = [...form].filter(([, value]) => !optional || value !== "");
    /** @type {Api.Head} */
    const run = await post(`${mappingPath(mapping.name)}/runs`, { mode, params: Object.fromEntries(given) });
    location.assign(runLink(run.run));
  };
  if (mapping.params.length === 0) {
    return act(new FormData());
  }
  /** @param {Api.Param} param */
  const field = (param) => {
    const input = h("input", { name: param.name, defaultValue: param.default ?? "", required: !optional && param.default === null });
    return h("label", {}, `${param.name} (${param.type})`, input);
  };
  const verb = modeName({ mode });
  ask(() => ({ title: `${verb}: ${mapping.name}`, content: mapping.params.map(field), verb, act }));
}

/** @type {(mapping: Api.Mapping, mode: string, primary?: boolean) => View} */
export const startButton = (mapping, mode, primary = false) =>
  isAtLeast(mode.endsWith("replay") ? "steward" : "operator", mapping.name) &&
  button(modeName({ mode }), () => start(mapping, mode), {
    class: primary ? "primary" : null,
    "aria-label": `${modeName({ mode })} ${mapping.name}`,
  });

/**
 * Does something to a run. Its page then shows what came of it.
 * @type {(run: Api.Head, verb: string) => Promise<void>}
 */
async function steer(run, verb) {
  await post(`${runPath(run.run)}/${verb}`);
  pollNow();
}

/** @param {Api.Head} run */
async function stop(run) {
  await steer(run, "stop");
  toast("The run stops at its next commit.");
}

/** @param {Api.Head} run */
async function resume(run) {
  await drafts.requireSaved(run.mapping);
  await steer(run, "resume");
  resumed.add(run.run);
}

/** @param {Api.Head} run */
const abort = (run) =>
  ask(() => ({
    title: `Abort this run of ${run.mapping}?`,
    content: h("p", {}, "Rows that it has committed stay in the target. It cannot be resumed afterwards."),
    verb: "Abort the run",
    danger: true,
    act: () => steer(run, "abort"),
  }));

/**
 * What can be done to a run as it stands.
 * @param {Api.RunDetail} run
 */
export const steerButtons = (run) =>
  isAtLeast("operator", run.mapping) && [
    run.status === "running" && button("Stop", () => stop(run)),
    run.resumable && run.reviews.length === 0 && button("Resume", () => resume(run), { class: "primary" }),
    (run.resumable || !hasEnded(run)) && button("Abort", () => abort(run), { class: "danger" }),
  ];
