// Describes pages, and has Preact change only what differs: focus, selected text and scrolling stay.
// A string always becomes text, never markup, so users' values cannot be run.

import { createElement, render } from "/webjars/preact/10.28.0/dist/preact.module.js";

/** @typedef {import("preact").ComponentChildren} View */
/** @typedef {{ [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown }} Handlers */
/** @typedef {Handlers & Record<string, unknown>} Attributes */

/** @type {(tag: string, attributes?: Attributes, ...children: View[]) => View} */
export const h = (tag, attributes = {}, ...children) => createElement(tag, attributes, ...children);

/** @type {(container: Element, ...children: View[]) => void} */
export const show = (container, ...children) => render(children, container);

/** @type {(...names: (string | false)[]) => string | undefined} */
export const classes = (...names) => names.filter(Boolean).join(" ") || undefined;

/**
 * A part of index.html.
 * @param {string} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * The control whose handler is running.
 * @param {Event} event
 */
export const control = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/**
 * What was entered in the form whose handler is running.
 * @param {Event} event
 */
export const entered = (event) => new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
