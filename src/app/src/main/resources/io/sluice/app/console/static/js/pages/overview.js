// Every mapping, and the latest runs.

import { get } from "../api.js";
import { h, show } from "../dom.js";
import { count, time } from "../format.js";
import { errorsLink, mappingLink, runLink } from "../links.js";
import { poll } from "../poll.js";
import { startButton } from "../run/actions.js";
import { runsChart, runsTable } from "../run/history.js";
import { reviewsCard } from "../run/reviews.js";
import { badge, card, empty, notice, table, trail } from "../widgets.js";

const quiet = (text) => h("span", { class: "quiet" }, text);

function lastRun({ last_run: run, error }) {
  if (error) {
    return notice("error", error);
  }
  return run
    ? h("a", { class: "row", href: runLink(run.run) }, badge(run.status), time(run.started_at))
    : quiet("Never run");
}

const COLUMNS = [
  ["Mapping", ({ name }) => h("a", { href: mappingLink(name) }, h("strong", {}, name))],
  ["Targets", ({ steps = [] }) => quiet([...new Set(steps.flatMap((step) => step.target ?? []))].join(", "))],
  ["Last run", lastRun],
  ["Error stack", ({ name, open, error }) =>
    open > 0 ? h("a", { href: errorsLink(name) }, badge("rejected", count(open, "open row"))) : !error && quiet("Clear")],
  [h("span", { class: "unseen" }, "Start"), (mapping) => !mapping.error && startButton(mapping, "run"), "number"],
];

export function overviewPage({ root, signal }) {
  trail(["Mappings"]);
  return poll(signal, {
    // Where a database is down, the mappings say so, and are still worth showing.
    load: () => Promise.all([get("mappings"), get("runs", { limit: 20 }).catch(() => []), get("reviews").catch(() => [])]),
    pause: ([, runs]) => (runs.some((run) => run.status === "running") ? 1000 : 5000),
    draw: ([mappings, runs, reviews]) =>
      show(root,
        h("h1", {}, "Mappings"),
        reviewsCard(reviews),
        h("section", { class: "card" },
          mappings.length > 0
            ? table(COLUMNS, mappings)
            : empty("No mappings yet", "Write one in mappings/NAME.yaml. It appears here once it is saved.")),
        runsChart(runs),
        runs.length > 0 && card("Latest runs", null, runsTable(runs, { withMapping: true }))),
  });
}
