// The buttons that start and steer runs.

import { mappingPath, post, runPath } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { hasEnded, modeName } from "../format.js";
import { runLink } from "../links.js";
import { button, toast } from "../widgets.js";

function start(mapping, mode) {
  // Open rows keep the values of the run that read them, so a replay may leave a parameter out.
  const optional = mode.endsWith("replay");
  const act = async (form) => {
    const given = [...form].filter(([, value]) => !optional || value !== "");
    const run = await post(`${mappingPath(mapping.name)}/runs`, { mode, params: Object.fromEntries(given) });
    location.assign(runLink(run.run));
  };
  if (mapping.params.length === 0) {
    return act(new FormData());
  }
  const field = (param) =>
    h("label", {}, `${param.name} (${param.type})`,
      h("input", { name: param.name, value: param.default, required: !optional && param.default === null }));
  const verb = modeName({ mode });
  return ask({ title: `${verb}: ${mapping.name}`, content: mapping.params.map(field), verb, act });
}

export const startButton = (mapping, mode, primary = false) =>
  button(modeName({ mode }), () => start(mapping, mode), {
    class: primary && "primary",
    "aria-label": `${modeName({ mode })} ${mapping.name}`,
    "data-key": `${mode} ${mapping.name}`,
  });

/** Stop, resume and abort, as far as the run's status allows them. */
export function steerButtons(run) {
  if (hasEnded(run) && !run.resumable) {
    return [];
  }
  const steer = async (verb, said) => {
    await post(`${runPath(run.run)}/${verb}`);
    toast(said);
    // The page of a run that has ended no longer polls.
    if (hasEnded(run)) {
      location.reload();
    }
  };
  const abort = () =>
    ask({
      title: `Abort this run of ${run.mapping}?`,
      content: h("p", {}, "Rows that it has committed stay in the target. It cannot be resumed afterwards."),
      verb: "Abort the run",
      danger: true,
      act: () => steer("abort", "The run was aborted."),
    });
  return [
    run.status === "running"
      ? button("Stop", () => steer("stop", "The run stops at its next commit."))
      : run.reviews.length === 0 && button("Resume", () => steer("resume", "The run goes on."), { class: "primary" }),
    button("Abort", abort, { class: "danger" }),
  ];
}
