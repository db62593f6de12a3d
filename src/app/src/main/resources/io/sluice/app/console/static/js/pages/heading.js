// What the two pages of a mapping have in common.

/** @import { View } from "../dom.js" */
import { h } from "../dom.js";
import { modeName, number, time } from "../format.js";
import { errorsLink, mappingLink, runLink } from "../links.js";
import { roleBadge } from "../roles.js";
import { startButton } from "../run/actions.js";
import { badge, linkButton, message, notice } from "../widgets.js";

/** @type {Record<string, string>} */
export const TROUBLES = { error: "failed", aborted: "was aborted", suspended: "is suspended" };

/** @param {Api.MappingState} mapping */
export const troubledRun = ({ last_run, failed_run }) => (last_run && TROUBLES[last_run.status] ? last_run : failed_run);

/** @param {Api.MappingState} mapping */
function trouble(mapping) {
  const run = troubledRun(mapping);
  if (!run) {
    return null;
  }
  const said = `The ${modeName(run).toLowerCase()} of ${time(run.started_at)} ${TROUBLES[run.status]}.`;
  return notice(run.status === "suspended" ? "warning" : "error", h("span", {}, said), linkButton(runLink(run.run), "Open the run"));
}

/**
 * The mapping's name, the buttons that start it, what is wrong with it, and its tabs.
 * @type {(mapping: Api.MappingState | Api.MappingFault, open: number, current: "runs" | "errors") => View}
 */
export function mappingHeading(mapping, open, current) {
  /** @type {(name: string, href: string, ...label: View[]) => View} */
  const tab = (name, href, ...label) => h("a", { href, "aria-current": name === current ? "page" : null }, ...label);
  const replays = current === "errors" && open > 0;
  const starts =
    "error" in mapping
      ? null
      : [startButton(mapping, "dry_run"), startButton(mapping, "run", !replays), open > 0 && startButton(mapping, "replay", replays)];
  return [
    h(
      "div",
      { class: "row spread" },
      h("div", { class: "row title" }, h("h1", {}, mapping.name), roleBadge(mapping.name)),
      h("div", { class: "row" }, starts),
    ),
    "error" in mapping ? notice("error", message(mapping.error)) : trouble(mapping),
    h(
      "nav",
      { class: "tabs", "aria-label": "Pages of this mapping" },
      tab("runs", mappingLink(mapping.name), "Runs"),
      tab("errors", errorsLink(mapping.name), "Error stack ", open > 0 && badge("rejected", number(open))),
    ),
  ];
}
