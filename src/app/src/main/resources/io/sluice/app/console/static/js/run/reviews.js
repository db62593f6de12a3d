// The stewards' tasks that runs wait for.

/** @import { Column } from "../widgets.js" */
import { post, runPath } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { drafts } from "../errors/drafts.js";
import { stackOf } from "../errors/stack.js";
import { count, time } from "../format.js";
import { errorsLink, runLink } from "../links.js";
import { pollNow } from "../poll.js";
import { isAtLeast } from "../roles.js";
import { button, card, table } from "../widgets.js";

/** @type {(review: Api.Review, decision: "replay" | "discard") => Promise<void>} */
async function complete(review, decision) {
  await drafts.requireSaved(review.mapping);
  await post(`${runPath(review.run)}/reviews/${encodeURIComponent(review.step)}/${decision}`);
  location.assign(runLink(review.run));
  pollNow();
}

/** @param {Api.Review} review */
async function discard(review) {
  const { rows } = await stackOf(review.mapping).count({ step: review.step, run: review.run });
  ask(() => ({
    title: `Discard ${count(rows, "open row")} of ${review.step}?`,
    content: h("p", {}, "This run's rows that are still open will not be loaded, not even those that were fixed."),
    verb: "Discard them",
    danger: true,
    act: () => complete(review, "discard"),
  }));
}

/** @param {Api.Review} review */
const decisions = (review) =>
  isAtLeast("steward", review.mapping) &&
  h(
    "div",
    { class: "row" },
    button("Replay the rows", () => complete(review, "replay"), { class: "primary" }),
    button("Discard the rows", () => discard(review), { class: "danger" }),
  );

/** @type {Column<Api.Review>[]} */
const COLUMNS = [
  ["Step", ({ run, mapping, step }) => h("a", { href: runLink(run) }, h("strong", {}, mapping), ` · ${step}`), "name"],
  ["Since", (review) => time(review.opened_at)],
  ["For", (review) => [review.assignee, ...review.candidate_groups].filter(Boolean).join(", ")],
  [
    "Rows",
    ({ run, mapping, step, rejected, held }) => h("a", { href: errorsLink(mapping, { step, run }) }, count(rejected + held, "bad row")),
  ],
  ["Reasons", ({ reasons }) => reasons.map(({ check, rows }) => `${check} (${rows})`).join(", ")],
  [h("span", { class: "unseen" }, "Decision"), decisions],
];

/** @param {Api.Review[]} reviews */
export function reviewsCard(reviews) {
  const tasks = table(COLUMNS, reviews, ({ run, step }) => `${run} ${step}`);
  return reviews.length > 0 && h("div", { id: "reviews" }, card("Waiting for a review", null, tasks));
}
