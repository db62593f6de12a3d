// One mapping's runs. They are shown even while its file has a fault.

/** @import { View } from "../dom.js" */
import { get, getMapping } from "../api.js";
import { h, show } from "../dom.js";
import { homeLink, mappingLink } from "../links.js";
import { poll } from "../poll.js";
import { flowCard } from "../run/flow.js";
import { runsChart, runsTable } from "../run/history.js";
import { card, empty, linkButton, trail } from "../widgets.js";
import { mappingHeading } from "./heading.js";

const PAGE = 30;

/** @type {import("../main.js").Page} */
export function mappingPage({ root, name, query, signal }) {
  trail(["Mappings", homeLink], [name]);
  const offset = Number(query.get("offset") ?? 0);
  /** @type {(label: string, to: number) => View} */
  const turn = (label, to) => linkButton(mappingLink(name, { offset: to || null }), label);

  /** @param {[Api.MappingState | Api.MappingFault, Api.Run[]]} data */
  function draw([mapping, fetched]) {
    const runs = fetched.slice(0, PAGE);
    const newer = offset > 0 && turn("Newer", Math.max(0, offset - PAGE));
    const older = fetched.length > PAGE && turn("Older", offset + PAGE);
    const none = empty("No runs yet", "A dry run shows what a run would do, and changes nothing.");
    show(
      root,
      mappingHeading(mapping, "open" in mapping ? mapping.open : 0, "runs"),
      runsChart(runs),
      card("Runs", h("div", { class: "row" }, newer, older), runs.length > 0 ? runsTable(runs, { withMapping: false }) : none),
      "flow" in mapping && flowCard(mapping.flow),
    );
  }

  /** @type {() => Promise<Api.Run[]>} */
  const getRuns = () => get("runs", { mapping: name, offset, limit: PAGE + 1 });
  return poll(signal, {
    load: () => Promise.all([getMapping(name), getRuns()]),
    isLive: ([, runs]) => runs.some((run) => run.status === "running"),
    draw,
  });
}
