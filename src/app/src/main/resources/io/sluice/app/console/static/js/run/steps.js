// Where every row of a run went.

import { h } from "../dom.js";
import { count, hasEnded, number } from "../format.js";
import { errorsLink } from "../links.js";
import { badge, card, notice } from "../widgets.js";

const OUTCOMES = ["inserted", "updated", "deleted", "unchanged", "filtered", "superseded", "held", "rejected"];

function rowsIn(step) {
  return [
    `${count(step.read, "row")} read`,
    step.recycled > 0 && `${number(step.recycled)} taken up from the error stack`,
    step.cleared > 0 && `${number(step.cleared)} cleared from the target`,
  ].filter(Boolean).join(" · ");
}

function shares(step) {
  const outcomes = OUTCOMES.filter((outcome) => step[outcome] > 0);
  const rows = outcomes.reduce((sum, outcome) => sum + step[outcome], 0);
  const share = (outcome) => h("span", { class: outcome, style: { flexGrow: (100 * step[outcome]) / rows } });
  const entry = (outcome) => h("li", { class: outcome }, h("strong", {}, number(step[outcome])), ` ${outcome}`);
  return rows > 0 && [
    h("div", { class: "shares", "aria-hidden": "true" }, outcomes.map(share)),
    h("ul", { class: "legend" }, outcomes.map(entry)),
  ];
}

function causes(run, step) {
  const reasons = run.reasons.filter((reason) => reason.step === step.name);
  const cause = ({ kind, check, rows }) =>
    h("li", {},
      h("a", { href: errorsLink(run.mapping, { step: step.name, kind, check, run: run.run, state: "all" }) }, check),
      h("span", { class: "quiet" }, ` ${kind}, ${count(rows, "row")}`));
  return reasons.length > 0 &&
    h("ul", { class: "causes" }, h("li", { class: "quiet" }, "Refused by"), reasons.map(cause));
}

function notes(step) {
  const note = ({ kind, text }) => kind === "warning" ? notice("warning", text) : h("p", { class: "quiet" }, text);
  return step.notes.map(note);
}

export function stepsCard(run) {
  const reached = run.steps.findLastIndex((step) => step.status !== "skipped");
  const section = (step, index) => {
    const status = index > reached && !hasEnded(run) ? badge("pending", "not yet") : badge(step.status);
    const { target } = run.definition.steps.find((declared) => declared.name === step.name) ?? {};
    return h("div", { class: "step padded" },
      h("div", { class: "row spread" },
        h("div", { class: "row" },
          h("h3", {}, step.name), h("span", { class: "quiet" }, target ? `into ${target}` : "SQL"), status),
        target && step.status !== "skipped" && h("span", { class: "quiet" }, rowsIn(step))),
      shares(step),
      causes(run, step),
      notes(step),
      step.message && notice(step.status, step.message));
  };
  const title = run.mode.startsWith("dry_") ? "Where every row would go" : "Where every row went";
  return card(title, null, run.steps.map(section));
}
