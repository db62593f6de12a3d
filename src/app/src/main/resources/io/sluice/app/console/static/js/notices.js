// Says what has happened, in a corner of the page.

/** @import { View } from "./dom.js" */
import { login, messageOf } from "./api.js";
import { h, part, show } from "./dom.js";
import { button, message, notice } from "./widgets.js";

const SUCCESS_MILLISECONDS = 8000;

/** @type {Map<string, View>} The latest of each kind, so that no success hides an error. */
const toasts = new Map();

const draw = () => show(part("toasts"), [...toasts.values()]);

/** @type {(kind: "success" | "error", text: string, action?: View) => () => void} */
function add(kind, text, action) {
  const dismiss = () => {
    if (toasts.get(kind) === note) {
      toasts.delete(kind);
      draw();
    }
  };
  const note = notice(kind, message(text), action, button("Dismiss", dismiss, { class: "link" }));
  toasts.set(kind, note);
  draw();
  return dismiss;
}

/** @type {(text: string, action?: View) => void} */
export const toast = (text, action) => void setTimeout(add("success", text, action), SUCCESS_MILLISECONDS);

/**
 * Says why something failed, until that is dismissed or the page is left. Returns the way to dismiss it.
 * @param {unknown} error
 */
export const complain = (error) => (login.expired ? () => {} : add("error", messageOf(error)));

export function clearToasts() {
  toasts.clear();
  draw();
}

addEventListener("failure", (event) => complain(/** @type {CustomEvent} */ (event).detail));

login.addEventListener("change", () => {
  const advice = h("span", {}, "Your login has expired. Values that you typed in cells are kept.");
  const signIn = button("Sign in again", () => location.reload(), { class: "primary" });
  show(part("expired"), login.expired && notice("warning", advice, signIn));
});
