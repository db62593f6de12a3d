// One run, live until it ends.

/** @import { View } from "../dom.js" */
import { get, runPath } from "../api.js";
import { h, show } from "../dom.js";
import { count, duration, hasEnded, isDry, modeName, rejected, time } from "../format.js";
import { errorsLink, homeLink, mappingLink } from "../links.js";
import { clearToasts } from "../notices.js";
import { poll } from "../poll.js";
import { steerButtons, wasResumed } from "../run/actions.js";
import { Diagram } from "../run/diagram.js";
import { flowCard } from "../run/flow.js";
import { statusBadge } from "../run/history.js";
import { reviewsCard } from "../run/reviews.js";
import { stepsCard } from "../run/steps.js";
import { undoButton, undoneNotice } from "../run/undo.js";
import { linkButton, message, notice, trail } from "../widgets.js";

/** @param {Api.RunDetail} run */
function heading(run) {
  const title = h(
    "div",
    { class: "row title", "aria-live": "polite" },
    h("h1", {}, `${modeName(run)} of ${run.mapping}`),
    statusBadge(run),
  );
  return h("div", { class: "row spread" }, title, h("div", { class: "row" }, steerButtons(run), undoButton(run)));
}

/** @param {Api.RunDetail} run */
function facts(run) {
  /** @type {(name: string, value: View) => View} */
  const fact = (name, value) => value && h("div", {}, h("dt", {}, name), h("dd", {}, value));
  const job = run.status === "running" ? run.jobs.at(-1) : undefined;
  const params = Object.entries(run.params).map(([name, value]) => h("code", {}, `${name} = ${value}`));
  return h(
    "dl",
    { class: "facts" },
    fact("Run", h("code", {}, run.run)),
    fact("Started", time(run.started_at)),
    fact("Started by", run.started_by),
    fact("Parameters", params.length > 0 && params),
    fact("Duration", duration(run)),
    fact("Can be undone until", run.undoable_until && time(run.undoable_until)),
    fact("Now", job && `${job.step} ${job.phase}${job.state === "waiting" ? " (waiting)" : ""}`),
  );
}

/** @param {Api.RunDetail} run */
function standing(run) {
  const again = run.status === "suspended" && wasResumed(run) && h("strong", {}, "The run was resumed, and is suspended again. ");
  return run.message && notice(run.status, h("span", {}, again, message(run.message)));
}

/** @param {Api.RunDetail} run */
function badRows(run) {
  const rows = rejected(run);
  if (!hasEnded(run) || (rows === 0 && run.reasons.length === 0)) {
    return null;
  }
  const verb = isDry(run) ? "would be" : rows === 1 ? "was" : "were";
  const said = rows > 0 ? `${count(rows, "row")} ${verb} rejected or held.` : "Some rows were bad.";
  return notice("warning", h("span", {}, said), linkButton(errorsLink(run.mapping, { run: run.run }), "Review the rows"));
}

/** @type {import("../main.js").Page} */
export function runPage({ root, name, signal }) {
  const diagram = new Diagram(name, signal);
  let status = "";
  /** @param {Api.RunDetail} run */
  const draw = (run) => {
    if (run.status !== status) {
      status = run.status;
      clearToasts();
    }
    trail(["Mappings", homeLink], [run.mapping, mappingLink(run.mapping)], [modeName(run)]);
    show(
      root,
      heading(run),
      facts(run),
      isDry(run) && notice("dry", "This is a dry run: it changes no target and no open row."),
      undoneNotice(run),
      reviewsCard(run.reviews) || standing(run),
      badRows(run),
      stepsCard(run),
      // An undo has no process instance.
      !run.mode.endsWith("undo") && diagram.card(run, () => draw(run)),
      flowCard(run.definition.flow),
    );
  };
  /** @type {() => Promise<Api.RunDetail>} */
  const load = () => get(runPath(name));
  return poll(signal, { load, draw, isLive: (run) => !hasEnded(run) });
}
