// The controls that choose which error rows are shown.

/** @import { View } from "../dom.js" */
import { control, entered, h } from "../dom.js";
import { number } from "../format.js";
import { errorsLink } from "../links.js";

/** @typedef {Partial<Record<typeof SINGLE[number], string | null>> & { where?: string[] }} Filter */

const SINGLE = /** @type {const} */ (["step", "kind", "check", "run", "state"]);
const STATES = ["open", "rejected", "held", "found", "closed", "resolved", "superseded", "discarded", "traced", "all"];

/** @type {(query: URLSearchParams) => Filter} */
export const readFilter = (query) => ({
  ...Object.fromEntries(SINGLE.map((name) => [name, query.get(name)])),
  where: query.getAll("where"),
});

/** @param {Filter} filter */
export const isFiltered = (filter) => Boolean(filter.where?.length) || SINGLE.some((name) => filter[name]);

/** @type {(summary: Api.Summary, filter: Filter) => View} */
export function reasonsList({ mapping, open, steps }, filter) {
  /** @type {(query: Filter, title: string, rows: number, detail?: string) => View} */
  const entry = (query, title, rows, detail) => {
    const current = SINGLE.every((name) => (query[name] ?? null) === filter[name]);
    const link = { href: errorsLink(mapping, query), "aria-current": current || null, title: detail };
    return h("a", link, h("strong", {}, title), h("span", { class: "number" }, number(rows)), detail && h("small", {}, detail));
  };
  const sections = steps.map(({ step, reasons, held }) => [
    h("h3", {}, `Step ${step}`),
    reasons.map(({ kind, check, rows, example }) => entry({ step, kind, check }, check, rows, example ? `${kind} · ${example}` : kind)),
    held > 0 && entry({ step, state: "held" }, "Held", held, "with their semantic key or unit"),
  ]);
  const found = steps.reduce((sum, step) => sum + step.found, 0);
  return h(
    "nav",
    { class: "card reasons", "aria-label": "Reasons" },
    entry({}, found > 0 ? "Open rows and findings" : "All open rows", open + found),
    sections,
  );
}

/** @type {(mapping: string, filter: Filter) => View} */
export function filterBar(mapping, filter) {
  const { where = [] } = filter;
  /** @param {Filter} change */
  const link = (change) => errorsLink(mapping, { ...filter, ...change });
  /** @type {(label: string, change: Filter) => View} */
  const chip = (label, change) => h("a", { class: "chip", href: link(change), "aria-label": `Remove the filter ${label}` }, `${label} ×`);
  const pair = h("input", {
    id: "where",
    name: "where",
    placeholder: "Filter: column=value",
    "aria-label": "Filter by column=value",
    pattern: "[^=]+=.*",
    title: "column=value, or column= for blank values",
    required: true,
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(link({ where: [...where, String(entered(event).get("where"))] }));
  };
  /** @type {(value: string, label: string) => View} */
  const option = (value, label) => h("option", { value, selected: value === (filter.state ?? "") }, label);
  const states = h(
    "select",
    { id: "state", "aria-label": "State", onchange: (event) => location.assign(link({ state: control(event).value || null })) },
    option("", filter.run ? "open, found or traced" : "open or found"),
    STATES.map((state) => option(state, state)),
  );
  return h(
    "form",
    { class: "row filters", onsubmit },
    pair,
    states,
    filter.step && chip(`step ${filter.step}`, { step: null }),
    (filter.check || filter.kind) && chip(filter.check ?? filter.kind ?? "", { check: null, kind: null }),
    filter.run && chip(`run ${filter.run}`, { run: null }),
    where.map((own) => chip(own, { where: where.filter((other) => other !== own) })),
  );
}
