// What the signed-in user may do. The API enforces it; the pages only leave out what it would refuse.

import { h } from "./dom.js";

/** @typedef {"viewer" | "steward" | "operator"} Role */

const ORDER = ["viewer", "steward", "operator"];

/** @type {Map<string, string>} */
let roles = new Map();

/** @param {Api.Visitor} visitor */
export function knowRoles(visitor) {
  roles = new Map(Object.entries(visitor.roles));
}

/** @param {string} mapping */
const roleOn = (mapping) => roles.get(mapping) ?? roles.get("*") ?? "";

/** @type {(role: Role, mapping: string) => boolean} */
export const isAtLeast = (role, mapping) => ORDER.indexOf(roleOn(mapping)) >= ORDER.indexOf(role);

/** The one role that the user has everywhere, if it is one. */
export const soleRole = () => (new Set(roles.values()).size === 1 ? roles.get("*") : undefined);

/**
 * For someone whose role depends on the mapping.
 * @param {string} mapping
 */
export const roleBadge = (mapping) =>
  !soleRole() && h("span", { class: "badge role", title: "Your role on this mapping" }, roleOn(mapping));
