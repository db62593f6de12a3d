// The stewards' tasks that runs wait for.

import { post, runPath } from "../api.js";
import { ask } from "../dialog.js";
import { h } from "../dom.js";
import { count, time } from "../format.js";
import { errorsLink, runLink } from "../links.js";
import { button, card, table, toast } from "../widgets.js";

async function complete(review, decision) {
  await post(`${runPath(review.run)}/reviews/${encodeURIComponent(review.step)}/${decision}`);
  toast("The run goes on.");
  location.assign(runLink(review.run));
}

const discard = (review) =>
  ask({
    title: `Discard the open rows of ${review.step}?`,
    content: h("p", {}, "This run's rows that are still open will not be loaded, not even those that were fixed."),
    verb: "Discard them",
    danger: true,
    act: () => complete(review, "discard"),
  });

const COLUMNS = [
  ["Step", ({ run, mapping, step }) => h("a", { href: runLink(run) }, h("strong", {}, mapping), ` · ${step}`)],
  ["Since", (review) => time(review.opened_at)],
  ["For", (review) => [review.assignee, ...review.candidate_groups].filter(Boolean).join(", ")],
  ["Rows", ({ run, mapping, step, rejected, held }) =>
    h("a", { href: errorsLink(mapping, { step, run }) }, count(rejected + held, "bad row"))],
  ["Reasons", ({ reasons }) => reasons.map(({ check, rows }) => `${check} (${rows})`).join(", ")],
  [h("span", { class: "unseen" }, "Decision"), (review) =>
    h("div", { class: "row" },
      button("Replay the rows", () => complete(review, "replay"), { class: "primary" }),
      button("Discard the rows", () => discard(review), { class: "danger" }))],
];

export const reviewsCard = (reviews) =>
  reviews.length > 0 && h("div", { id: "reviews" }, card("Waiting for a review", null, table(COLUMNS, reviews)));
