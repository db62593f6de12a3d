// A row's values, on the page and on the clipboard.

import { h } from "../dom.js";

/** A field, quoted or not, and what ends it. */
const FIELD = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

/**
 * A value in which null, the empty string, outer spaces and line breaks can be seen.
 * @param {string | null} value
 */
export function shown(value) {
  if (value === null || value === "") {
    return h("span", { class: "absent" }, value === null ? "null" : "empty");
  }
  return value.replace(/^ +| +$/g, (spaces) => "␣".repeat(spaces.length)).replace(/\r\n?|\n/g, "↵");
}

export const hiddenValue = () => h("span", { class: "absent", title: "Hidden from your role" }, "hidden");

/** @param {string | null} value */
export const code = (value) => h("code", {}, shown(value));

/** @param {Api.Change} change */
export const changeLine = ({ column, from, to }) => h("div", {}, `${column}: `, code(from), " → ", code(to));

/**
 * A value as a text field holds it.
 * @param {string | null} value
 */
export const asTyped = (value) => (value ?? "").replace(/\r\n?/g, "\n");

/**
 * Writes a block as spreadsheets do: tabs between cells, and quotes where a cell needs them.
 * @param {(string | null)[][]} block
 */
export function toClipboard(block) {
  /** @param {string} text */
  const field = (text) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return block.map((line) => line.map(asTyped).map(field).join("\t")).join("\n");
}

/**
 * Reads what a spreadsheet has copied. A blank cell is null.
 * @param {string} text
 */
export function fromClipboard(text) {
  /** @type {(string | null)[][]} */
  const block = [[]];
  for (const [, quoted, plain, end] of asTyped(text).replace(/\n$/, "").matchAll(FIELD)) {
    block.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain) || null);
    if (end === "") {
      break;
    }
    if (end === "\n") {
      block.push([]);
    }
  }
  return block;
}

/**
 * All of a row's values, one below the other.
 * @param {Api.GridRow} row
 */
export function valuesTable(row) {
  /** @param {string} column */
  const line = (column) =>
    h(
      "tr",
      { class: row.faulty.includes(column) ? "faulty" : null },
      h("th", { scope: "row" }, column),
      h("td", {}, row.hidden.includes(column) ? hiddenValue() : code(row.row[column] ?? null)),
    );
  return h("table", { class: "values" }, h("tbody", {}, row.columns.map(line)));
}
