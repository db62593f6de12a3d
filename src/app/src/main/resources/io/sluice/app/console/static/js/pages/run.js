// One run, live until it ends.

import { get, runPath } from "../api.js";
import { h, show } from "../dom.js";
import { count, duration, hasEnded, modeName, rejected, time } from "../format.js";
import { errorsLink, homeLink, mappingLink } from "../links.js";
import { poll } from "../poll.js";
import { steerButtons } from "../run/actions.js";
import { diagramCard } from "../run/diagram.js";
import { flowCard } from "../run/flow.js";
import { reviewsCard } from "../run/reviews.js";
import { stepsCard } from "../run/steps.js";
import { badge, notice, trail } from "../widgets.js";

function heading(run) {
  const job = run.status === "running" && run.jobs.at(-1);
  const now = job && ` · now: ${job.step} ${job.phase}${job.state === "waiting" ? " (waiting)" : ""}`;
  return h("div", { class: "row spread" },
    h("div", {},
      h("div", { class: "row title", "aria-live": "polite" },
        h("h1", {}, `${modeName(run)} of ${run.mapping}`), badge(run.status)),
      h("p", { class: "quiet" }, `${time(run.started_at)} · ${duration(run)} · `, h("code", {}, run.run), now)),
    h("div", { class: "row" }, steerButtons(run)));
}

function badRows(run) {
  const rows = rejected(run);
  if (!hasEnded(run) || (rows === 0 && run.reasons.length === 0)) {
    return null;
  }
  // The rows of a dry run or a terminated step are only traced, and so not among the open ones.
  const open = !run.mode.startsWith("dry_") && run.status === "warning";
  const verb = run.mode.startsWith("dry_") ? "would be" : rows === 1 ? "was" : "were";
  return notice("warning",
    h("span", {}, rows > 0 ? `${count(rows, "row")} ${verb} rejected or held.` : "Some rows were bad."),
    h("a", { class: "button", href: errorsLink(run.mapping, open ? {} : { run: run.run }) }, "Review the rows"));
}

export function runPage({ root, name, signal }) {
  const [top, bottom] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const [diagram, updateDiagram] = diagramCard(name, signal);
  root.append(top, diagram, bottom);
  return poll(signal, {
    load: async () => {
      const run = await get(runPath(name));
      return { ...run, elapsed: duration(run) };
    },
    pause: (run) => (hasEnded(run) ? null : 700),
    draw: (run) => {
      trail(["Mappings", homeLink], [run.mapping, mappingLink(run.mapping)], [modeName(run)]);
      show(top, heading(run), reviewsCard(run.reviews) || (run.message && notice(run.status, run.message)), badRows(run), stepsCard(run));
      show(bottom, flowCard(run.definition.flow));
      updateDiagram(run);
    },
  });
}
