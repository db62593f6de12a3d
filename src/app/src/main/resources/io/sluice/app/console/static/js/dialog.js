/** @import { View } from "./dom.js" */
import { login, messageOf } from "./api.js";
import { entered, h, show } from "./dom.js";
import { button, message } from "./widgets.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {View} content
 * @property {string} verb
 * @property {boolean} [danger]
 * @property {boolean} [blocked] whether there is nothing to do yet
 * @property {(form: FormData) => Promise<unknown>} act
 * @property {(form: FormData) => Promise<unknown> | undefined} [changed] hears of each change to a field
 */

/**
 * An empty dialog above the page, until Escape, `close()` or a move to another page. Fill it, then call `showModal()`.
 * @param {string} label
 */
export function newDialog(label) {
  const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: label });
  const leave = () => dialog.close();
  addEventListener("hashchange", leave);
  dialog.addEventListener("close", () => {
    removeEventListener("hashchange", leave);
    dialog.remove();
  });
  document.body.append(dialog);
  return dialog;
}

/**
 * Asks before acting. If that fails, the dialog stays, with what was typed and the reason.
 * @param {() => Question} question is asked anew after each change or failure, which may have altered it
 */
export function ask(question) {
  const dialog = newDialog(question().title);
  let fault = "";
  let working = 0;

  /** @param {() => Promise<unknown> | undefined} work */
  async function attempt(work) {
    working++;
    fault = "";
    const done = work();
    draw();
    // A form is sent in the same instant as its last field changes, so nothing is awaited needlessly.
    if (done) {
      await done.catch((error) => {
        fault = messageOf(error);
      });
    }
    working--;
    draw();
  }

  function draw() {
    const { title, content, verb, danger, blocked, act, changed } = question();
    const waits = working > 0 || Boolean(blocked);
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      return waits || attempt(() => act(entered(event)).then(() => dialog.close()));
    };
    /** @param {Event} event */
    const onchange = (event) => changed && attempt(() => changed(entered(event)));
    const signIn = login.expired && button("Sign in again", () => location.reload(), { class: "link" });
    const refusal = fault && h("p", { class: "notice error", role: "alert" }, message(fault), " ", signIn);
    const submit = h("button", { class: danger ? "danger" : "primary", "aria-disabled": waits }, verb);
    const footer = h(
      "footer",
      { class: "row" },
      button("Cancel", () => dialog.close()),
      submit,
    );
    show(dialog, h("form", { class: "fields", onsubmit, onchange }, h("h2", {}, title), content, refusal || null, footer));
  }

  draw();
  dialog.showModal();
}
