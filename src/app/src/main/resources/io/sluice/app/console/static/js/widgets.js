// Small pieces that every page uses.

/** @import { Attributes, View } from "./dom.js" */
import { h, part, show } from "./dom.js";
import { runLink } from "./links.js";

/**
 * A heading, an item's cell, and their class.
 * @template Item
 * @typedef {[View, (item: Item) => View, string?]} Column
 */

const COMMAND_OR_RUN = /(`[^`\n]+`|\b\d{8}-\d{6}-[0-9a-f]{8}\b)/;

/** @type {(kind: string, text?: string) => View} */
export const badge = (kind, text = kind) => h("span", { class: `badge ${kind}` }, text);

/** @type {(...content: View[]) => View} */
export const quiet = (...content) => h("span", { class: "quiet" }, ...content);

/** @type {(href: string, ...label: View[]) => View} */
export const linkButton = (href, ...label) => h("a", { class: "button", href }, ...label);

/** @type {(kind: string, ...content: View[]) => View} */
export const notice = (kind, ...content) => h("div", { class: `notice row spread ${kind}` }, ...content);

/**
 * A message of the server's, in which each run that it names is a link.
 * @param {string} text
 */
export function message(text) {
  /** @param {string} token */
  const marked = (token) => (token.startsWith("`") ? h("code", {}, token.slice(1, -1)) : h("a", { href: runLink(token) }, token));
  return h(
    "span",
    {},
    text.split(COMMAND_OR_RUN).map((piece, index) => (index % 2 === 1 ? marked(piece) : piece)),
  );
}

/** @type {(title: string, advice?: View, action?: View) => View} */
export const empty = (title, advice, action) => h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice), action);

/** @type {(title: string, aside: View, ...content: View[]) => View} */
export const card = (title, aside, ...content) =>
  h("section", { class: "card" }, h("header", { class: "row spread" }, h("h2", {}, title), aside), ...content);

/** @type {<Item>(columns: Column<Item>[], items: Item[], key: (item: Item) => string) => View} */
export function table(columns, items, key) {
  const headings = columns.map(([name, , kind]) => h("th", { scope: "col", class: kind }, name));
  const lines = items.map((item) => {
    const cells = columns.map(([, cell, kind]) => h("td", { class: kind }, cell(item)));
    return h("tr", { key: key(item) }, cells);
  });
  return h("div", { class: "scrolls" }, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, lines)));
}

/**
 * A button that does its work once at a time. If the work fails, notices.js says why.
 * @type {(label: string, work: () => unknown, attributes?: Attributes) => View}
 */
export function button(label, work, attributes = {}) {
  /** @param {MouseEvent} event */
  const onclick = async (event) => {
    const element = /** @type {HTMLElement} */ (event.currentTarget);
    if (element.ariaBusy !== "true") {
      element.ariaBusy = "true";
      try {
        await work();
      } catch (error) {
        dispatchEvent(new CustomEvent("failure", { detail: error }));
      }
      element.ariaBusy = null;
    }
  };
  // With a key, a button never turns into another under the pointer.
  return h("button", { type: "button", key: label, ...attributes, onclick }, label);
}

/**
 * Names the page in the title and the breadcrumb.
 * @param {[name: string, link?: string][]} crumbs
 */
export function trail(...crumbs) {
  document.title = [...crumbs.map(([name]) => name).reverse(), "Sluice"].join(" · ");
  show(part("trail"), ...crumbs.map(([name, href]) => h(href ? "a" : "span", { href }, name)));
}
