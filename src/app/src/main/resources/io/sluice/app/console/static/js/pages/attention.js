// What someone should look at: runs that failed or are late, and rows that wait.

/** @import { View } from "../dom.js" */
/** @import { Column } from "../widgets.js" */
import { h } from "../dom.js";
import { ago, count, modeName, number, time } from "../format.js";
import { errorsLink, mappingLink, runLink } from "../links.js";
import { badge, card, message, quiet, table } from "../widgets.js";
import { TROUBLES, troubledRun } from "./heading.js";

/** @typedef {Api.MappingState | Api.MappingFault} Listed */
/** @typedef {{ kind: string, label: string, mapping: string, href: string, said: string, detail?: string | null }} Item */

const MOST_REASONS = 12;
const AGES = ["Under a day", "1–7 days", "7–30 days", "Older"];

/** @type {(mapping: Listed, all: Listed[], runs: Api.Run[]) => Item[]} */
function troubles(mapping, all, runs) {
  const { name } = mapping;
  if ("error" in mapping) {
    // A database that is down is one fault, however many mappings it has.
    const [first, ...others] = all.filter((other) => "error" in other && other.error === mapping.error);
    const said = others.length > 0 ? `and ${count(others.length, "other mapping")}` : "";
    const item = { kind: "error", label: "cannot run", mapping: name, href: mappingLink(name), said, detail: mapping.error };
    return first === mapping ? [item] : [];
  }
  const run = troubledRun(mapping);
  if (!run) {
    return [];
  }
  const said = `The ${modeName(run).toLowerCase()} of ${ago(run.started_at)} ${TROUBLES[run.status]}.`;
  const step = runs.find((known) => known.run === run.run)?.steps.find(({ status }) => status === "error");
  const [kind, label] = [run.status === "suspended" ? "suspended" : "error", run.status === "error" ? "failed" : run.status];
  return [{ kind, label, mapping: name, href: runLink(run.run), said, detail: run.message ?? step?.message }];
}

/** @type {(late: Api.Late) => Item} */
function lateness({ mapping, cause, due }) {
  const said = cause === "schedule" ? `A run was due ${ago(due)}, and has not started.` : `A successful run was due ${ago(due)}.`;
  return { kind: "warning", label: "late", mapping, href: mappingLink(mapping), said };
}

/** @param {Item} item */
const line = ({ kind, label, mapping, href, said, detail }) =>
  h(
    "li",
    { key: `${mapping} ${label}` },
    badge(kind, label),
    h("p", {}, h("a", { href }, h("strong", {}, mapping)), " ", said),
    detail && h("p", { class: "quiet", title: detail }, message(detail)),
  );

/**
 * A run that waits for a review has a card of its own.
 * @type {(known: { mappings: Listed[], runs: Api.Run[], reviews: Api.Review[], attention: Api.Attention }) => View}
 */
export function attentionCard({ mappings, runs, reviews, attention }) {
  const items = [
    ...mappings
      .flatMap((mapping) => troubles(mapping, mappings, runs))
      .filter(({ href }) => !reviews.some(({ run }) => runLink(run) === href)),
    ...attention.late.map(lateness),
  ];
  const none = h("p", { class: "padded quiet" }, "No run has failed, and none is late.");
  const list = items.length > 0 ? h("ul", { class: "attention" }, items.map(line)) : none;
  return mappings.length > 0 && h("div", { id: "attention" }, card("Needs attention", null, list));
}

/** @type {(heading: string, index: number) => Column<Api.Backlog>} */
const age = (heading, index) => [
  heading,
  ({ by_age }) => (by_age[index] ? h("span", { class: `age-${index}` }, number(by_age[index])) : quiet("–")),
  "number wide-only",
];

/** @type {Column<Api.Backlog>[]} */
const COLUMNS = [
  [
    "Reason",
    ({ mapping, step, kind, check }) => [
      h("a", { href: errorsLink(mapping, { step, kind, check }) }, h("strong", {}, check)),
      h("small", { class: "quiet" }, ` ${kind} · ${mapping}${step === mapping ? "" : ` · ${step}`}`),
    ],
    "name",
  ],
  ["Rows", ({ rows }) => number(rows), "number"],
  ...AGES.map(age),
  ["Oldest", ({ oldest }) => h("span", { title: time(oldest) }, ago(oldest)), "number nowrap"],
];

/** @param {Api.Backlog[]} open */
export function backlogCard(open) {
  const reasons = table(COLUMNS, open.slice(0, MOST_REASONS), ({ mapping, step, kind, check }) => [mapping, step, kind, check].join("\n"));
  const more = open.length - MOST_REASONS;
  const rest = more > 0 && h("footer", { class: "quiet" }, `${count(more, "newer reason")} in the mappings' error stacks`);
  return open.length > 0 && h("div", { id: "backlog" }, card("Open rows by reason and age", null, reasons, rest));
}
