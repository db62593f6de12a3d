// A mapping's flow, with what is repeatable and what breaks that.

/** @import { View } from "../dom.js" */
/** @import { Column } from "../widgets.js" */
import { h } from "../dom.js";
import { badge, card, quiet, table } from "../widgets.js";

/** @typedef {Api.Label & { sources: Box[], column: number, verdict: keyof typeof VERDICTS, x: number, y: number }} Box */

const [WIDTH, HEIGHT, ACROSS, DOWN, EDGE] = [170, 54, 220, 74, 4];
const LONGEST_NAME = 20;
const VERDICTS = {
  repeatable: { kind: "success", words: "repeatable" },
  breaks: { kind: "error", words: "breaks it" },
  affected: { kind: "warning", words: "not repeatable" },
};

/** @type {Column<Box>[]} */
const COLUMNS = [
  ["Node", (box) => box.node],
  ["Same rows in the same order?", ({ verdict }) => badge(VERDICTS[verdict].kind, VERDICTS[verdict].words)],
  ["Why", (box) => box.why],
];

/**
 * Puts each node one column to the right of its inputs, which come before it in the list.
 * @param {Api.Label[]} labels
 */
function layOut(labels) {
  /** @type {Box[]} */
  const boxes = [];
  for (const label of labels) {
    // A route's groups are read as NODE.GROUP.
    const sources = boxes.filter((box) => label.inputs.some((input) => input.split(".")[0] === box.node));
    const column = Math.max(-1, ...sources.map((source) => source.column)) + 1;
    const line = boxes.filter((box) => box.column === column).length;
    const broken = sources.every((source) => source.repeatable) ? "breaks" : "affected";
    const verdict = label.repeatable ? "repeatable" : broken;
    boxes.push({ ...label, sources, column, verdict, x: EDGE + column * ACROSS, y: EDGE + line * DOWN });
  }
  return boxes;
}

/** @type {(from: Box, to: Box) => View} */
function arrow(from, to) {
  const [x, y, endY] = [from.x + WIDTH, from.y + HEIGHT / 2, to.y + HEIGHT / 2];
  const middle = (x + to.x) / 2;
  return h("path", { d: `M${x} ${y}C${middle} ${y} ${middle} ${endY} ${to.x} ${endY}m-6 -4l6 4l-6 4` });
}

/** @param {Box} box */
function shape(box) {
  const name = box.node.length > LONGEST_NAME ? `${box.node.slice(0, LONGEST_NAME - 1)}…` : box.node;
  return h(
    "g",
    { class: box.verdict, transform: `translate(${box.x} ${box.y})` },
    h("title", {}, `${box.node}: ${box.why}`),
    h("rect", { width: WIDTH, height: HEIGHT, rx: 9 }),
    h("text", { x: WIDTH / 2, y: 23 }, name),
    h("text", { x: WIDTH / 2, y: 41 }, `${box.kind} · ${VERDICTS[box.verdict].words}`),
  );
}

/** @param {Api.Label[]} labels */
export function flowCard(labels) {
  if (labels.length === 0) {
    return null;
  }
  const boxes = layOut(labels);
  const width = Math.max(...boxes.map((box) => box.x)) + WIDTH + EDGE;
  const height = Math.max(...boxes.map((box) => box.y)) + HEIGHT + EDGE;
  const arrows = boxes.flatMap((box) => box.sources.map((source) => arrow(source, box)));
  const graph = h("svg", { class: "flow", width, height, "aria-hidden": true }, arrows, boxes.map(shape));
  const verdicts = table(COLUMNS, boxes, (box) => box.node);
  return card("Flow", quiet("A step can resume only from a repeatable node"), h("div", { class: "scrolls padded" }, graph), verdicts);
}
