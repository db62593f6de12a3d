// Chooses the page for the address.

import { get, messageOf } from "./api.js";
import { h, part, show } from "./dom.js";
import { drafts } from "./errors/drafts.js";
import { showRefusals } from "./errors/refusals.js";
import { homeLink } from "./links.js";
import { clearToasts } from "./notices.js";
import { errorsPage } from "./pages/errors.js";
import { mappingPage } from "./pages/mapping.js";
import { overviewPage } from "./pages/overview.js";
import { runPage } from "./pages/run.js";
import { knowRoles, soleRole } from "./roles.js";
import { badge, button, empty, linkButton, message } from "./widgets.js";

/**
 * Draws into `root`, and resolves once there is something to see. `signal` tells when the page is left.
 * @typedef {(visit: { root: HTMLElement, name: string, query: URLSearchParams, signal: AbortSignal }) => Promise<void>} Page
 */

/** @type {[RegExp, Page][]} */
const ROUTES = [
  [/^\/?$/, overviewPage],
  [/^\/mappings\/([^/]+)$/, mappingPage],
  [/^\/mappings\/([^/]+)\/errors$/, errorsPage],
  [/^\/runs\/([^/]+)$/, runPage],
];

const main = part("page");
let visit = new AbortController();
let shownPath = "";
/** @type {Promise<void> | null} Pages wait for it, since they depend on the roles. */
let session = null;

/** @param {unknown} error */
function failure(error) {
  const ways = h("div", { class: "row" }, button("Try again", navigate), linkButton(homeLink, "All mappings"));
  return h("section", { class: "card", role: "alert" }, empty("This page cannot be shown", message(messageOf(error)), ways));
}

async function navigate() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [path = "", query] = location.hash.slice(1).split(/\?(.*)/);
  const root = Object.assign(document.createElement("div"), { className: "stack" });
  main.ariaBusy = "true";
  clearToasts();
  try {
    const route = ROUTES.find(([pattern]) => pattern.test(path));
    if (!route) {
      throw new Error("There is nothing at this address.");
    }
    const [pattern, page] = route;
    session ??= showSession();
    await session.catch((error) => {
      session = null;
      throw error;
    });
    await page({ root, name: decodeURIComponent(pattern.exec(path)?.[1] ?? ""), query: new URLSearchParams(query), signal });
  } catch (error) {
    show(root, failure(error));
  }
  if (signal.aborted) {
    return;
  }
  const focused = document.activeElement?.id ?? "";
  main.replaceChildren(root);
  main.ariaBusy = "false";
  (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  if (path !== shownPath) {
    scrollTo(0, 0);
  }
  shownPath = path;
  root.dispatchEvent(new Event("shown"));
}

async function showSession() {
  /** @type {Api.Visitor} */
  const visitor = await get("session");
  const { user, login } = visitor;
  knowRoles(visitor);
  drafts.restore(user);
  const role = soleRole();
  const signOut = h("form", { method: "post", action: "logout" }, h("button", { class: "link" }, "Sign out"));
  show(
    part("session"),
    h("span", { title: "Edits are recorded under this name" }, user),
    login && role && badge("role", role),
    login && signOut,
  );
}

const opened = sessionStorage.getItem("opened");
sessionStorage.removeItem("opened");
if (opened && !location.hash) {
  history.replaceState(null, "", opened);
}
drafts.addEventListener("change", showRefusals);
addEventListener("hashchange", navigate);
await navigate();
