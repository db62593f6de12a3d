// What needs attention, every mapping, and the latest runs.

/** @import { Column } from "../widgets.js" */
import { get } from "../api.js";
import { h, show } from "../dom.js";
import { count, modeName, time } from "../format.js";
import { errorsLink, mappingLink, runLink } from "../links.js";
import { poll } from "../poll.js";
import { roleBadge } from "../roles.js";
import { startButton } from "../run/actions.js";
import { runsChart, runsTable } from "../run/history.js";
import { reviewsCard } from "../run/reviews.js";
import { badge, card, empty, quiet, table, trail } from "../widgets.js";
import { attentionCard, backlogCard } from "./attention.js";

/** @typedef {Api.MappingState | Api.MappingFault} Listed */

/** @param {Api.Head} run */
const runLine = (run) =>
  h("a", { class: "row", href: runLink(run.run) }, badge(run.status), time(run.started_at), run.mode !== "run" && quiet(modeName(run)));

/** @param {Listed} mapping */
function lastRun(mapping) {
  const last = mapping.last_run;
  if ("error" in mapping) {
    return h("div", { class: "lines" }, h("div", {}, badge("error", "cannot run")), last && runLine(last));
  }
  const failed = mapping.failed_run;
  return last ? h("div", { class: "lines" }, runLine(last), failed && failed.run !== last.run && runLine(failed)) : quiet("Never run");
}

/** @param {Api.MappingState} mapping */
const openRows = ({ name, open }) =>
  open > 0 ? h("a", { href: errorsLink(name) }, badge("rejected", count(open, "open row"))) : quiet("Clear");

/** @param {Api.Mapping} mapping */
const targets = ({ steps }) => quiet([...new Set(steps.flatMap((step) => step.target ?? []))].join(", "));

/** @type {Column<Listed>[]} */
const COLUMNS = [
  ["Mapping", ({ name }) => [h("a", { href: mappingLink(name) }, h("strong", {}, name)), " ", roleBadge(name)], "name"],
  ["Targets", (mapping) => "steps" in mapping && targets(mapping)],
  ["Last run", lastRun],
  ["Error stack", (mapping) => "open" in mapping && openRows(mapping)],
  [h("span", { class: "unseen" }, "Start"), (mapping) => "params" in mapping && startButton(mapping, "run"), "number"],
];

/**
 * Where a database is down, the mappings say so, and are still worth showing.
 * @returns {Promise<[Listed[], Api.Run[], Api.Review[], Api.Attention]>}
 */
async function load() {
  /** @type {<Item>(list: Promise<Item[]>) => Promise<Item[]>} */
  const orNone = (list) => list.catch(() => []);
  /** @type {[Promise<Listed[]>, Promise<Api.Run[]>, Promise<Api.Review[]>]} */
  const [mappings, runs, reviews] = [get("mappings"), get("runs", { limit: 20 }), get("reviews")];
  return Promise.all([mappings, orNone(runs), orNone(reviews), get("attention")]);
}

/** @type {import("../main.js").Page} */
export function overviewPage({ root, signal }) {
  trail(["Mappings"]);
  const none = empty("No mappings yet", "Write one in mappings/NAME.yaml. It appears here once it is saved.");
  return poll(signal, {
    load,
    isLive: ([, runs]) => runs.some((run) => run.status === "running"),
    draw: ([mappings, runs, reviews, attention]) =>
      show(
        root,
        h("h1", {}, "Mappings"),
        attentionCard({ mappings, runs, reviews, attention }),
        reviewsCard(reviews),
        h("div", { class: "beside" }, backlogCard(attention.open), runsChart(runs)),
        h("section", { class: "card" }, mappings.length > 0 ? table(COLUMNS, mappings, ({ name }) => name) : none),
        runs.length > 0 && card("Latest runs", null, runsTable(runs, { withMapping: true })),
      ),
  });
}
