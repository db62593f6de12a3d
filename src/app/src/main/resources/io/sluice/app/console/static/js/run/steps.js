// Where every row of a run went.

/** @import { View } from "../dom.js" */
import { h } from "../dom.js";
import { count, hasEnded, isDry, number } from "../format.js";
import { errorsLink, runLink } from "../links.js";
import { badge, card, message, notice, quiet } from "../widgets.js";
import { statusBadge } from "./history.js";

const OUTCOMES = /** @type {const} */ ([
  "inserted",
  "updated",
  "deleted",
  "unchanged",
  "filtered",
  "superseded",
  "held",
  "rejected",
  "remaining",
]);

/** @param {Api.Step} step */
function rowsIn(step) {
  const parts = [
    `${count(step.staged - step.recycled, "row")} read`,
    step.recycled > 0 && `${number(step.recycled)} taken up from the error stack`,
    step.cleared > 0 && `${number(step.cleared)} cleared from the target`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @type {(run: Api.Run, step: Api.Step) => View} */
function shares(run, step) {
  const outcomes = OUTCOMES.filter((outcome) => step[outcome] > 0);
  const rows = outcomes.reduce((sum, outcome) => sum + step[outcome], 0);
  const would = isDry(run) ? "would be " : "";
  const remaining = hasEnded(run) ? "not written" : "still to be written";
  const bars = outcomes.map((outcome) =>
    h("span", { key: outcome, class: outcome, style: { flexGrow: `${(100 * step[outcome]) / rows}` } }),
  );
  const entries = outcomes.map((outcome) =>
    h(
      "li",
      { key: outcome, class: outcome },
      h("strong", {}, number(step[outcome])),
      ` ${outcome === "remaining" ? remaining : would + outcome}`,
    ),
  );
  return rows > 0 && [h("div", { class: "shares", "aria-hidden": true }, bars), h("ul", { class: "legend" }, entries)];
}

/** @type {(run: Api.RunDetail, step: Api.Step) => View} */
function causes(run, step) {
  const reasons = run.reasons.filter((reason) => reason.step === step.name);
  /** @param {Api.ReasonCount} reason */
  const cause = ({ kind, check, rows }) => {
    const href = errorsLink(run.mapping, { step: step.name, kind, check, run: run.run, state: "all" });
    return h("li", {}, h("a", { href }, check), quiet(` ${kind}, ${count(rows, "row")}`));
  };
  return reasons.length > 0 && h("ul", { class: "causes" }, h("li", { class: "quiet" }, "Refused by"), reasons.map(cause));
}

/** @param {Api.StepNote} note */
function note({ kind, text, value }) {
  if (kind === "run" && value) {
    return h("p", {}, h("a", { href: runLink(value) }, text));
  }
  return kind === "warning" ? notice("warning", message(text)) : h("p", { class: "quiet" }, message(text));
}

/**
 * The names of the steps that have run, or that one which has comes after.
 * @param {Api.RunDetail} run
 */
function reachedSteps(run) {
  const reached = new Set(run.steps.filter((step) => step.status !== "skipped").map((step) => step.name));
  for (const step of [...run.definition.steps].reverse()) {
    for (const earlier of reached.has(step.name) ? step.after : []) {
      reached.add(earlier);
    }
  }
  return reached;
}

/** @param {Api.RunDetail} run */
export function stepsCard(run) {
  const reached = reachedSteps(run);
  const sections = run.steps.map((step) => {
    const status = !reached.has(step.name) && !hasEnded(run) ? badge("pending", "not yet") : statusBadge(run, step.status);
    const { target, run: called } = run.definition.steps.find((declared) => declared.name === step.name) ?? {};
    const work = called ? `runs ${called}` : "SQL";
    const name = h("div", { class: "row" }, h("h3", {}, step.name), quiet(target ? `into ${target}` : work), status);
    return h(
      "div",
      { class: "step padded" },
      h("div", { class: "row spread" }, name, target && step.status !== "skipped" && quiet(rowsIn(step))),
      shares(run, step),
      causes(run, step),
      step.notes.map(note),
      step.message && notice(step.status, message(step.message)),
    );
  });
  return card(isDry(run) ? "Where every row would go" : "Where every row went", null, sections);
}
