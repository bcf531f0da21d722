import { tracked } from "../changes.js";
import { counted, el } from "../dom.js";
import { explained } from "../tip.js";
import { bytesOf, fact, hex, parts } from "../view.js";
import { figure } from "./bytes.js";
import { drawSteps } from "./steps.js";

/** @import { View } from "../view.js" */

const purposes = {
  path: "Bytes that all the keys below share. One node holds the whole run.",
  branch: "The keys part here, by their next byte.",
  leaf: "A whole key has been spelled out. Its value is the address of a listpack.",
};

/**
 * @param {View} node
 * @returns {number[]}
 */
function labelsOf(node) {
  return bytesOf(node.fields.find((field) => field.name === "labels")?.bytes);
}

/**
 * @param {number[]} key
 * @returns {string} the stream ID that 16 bytes spell
 */
function idOf(key) {
  return [key.slice(0, 8), key.slice(8)].map((half) => BigInt("0x" + half.map(hex).join(""))).join("-");
}

/**
 * Draws a stream's radix tree from left to right.
 * @param {View} view
 * @param {View} [search]
 * @returns {HTMLElement}
 */
export function drawRax(view, search) {
  const root = el("div.rax");
  const boxes = new Map(); // by the bytes that lead to each
  const ancestors = [];
  for (const node of view.children ?? []) {
    const depth = Number(fact(node, "depth"));
    const parent = ancestors[depth - 1];
    const taken = parent?.node.kind === "branch" ? [labelsOf(parent.node)[parent.below.children.length]] : parent && labelsOf(parent.node);
    const key = parent ? [...parent.key, ...taken] : [];
    const text = node.kind === "leaf" ? idOf(key) : labelsOf(node).map(hex).join(" ");
    const box = el(`div.box.${node.kind}`, el("small", node.kind), el("code", text));
    explained(box, [`${node.kind}, ${counted(fact(node, "bytes"), "byte")}`, purposes[node.kind]]);
    boxes.set(String(key), tracked(box, String(key), text));
    const below = el("div.below");
    (parent?.below ?? root).append(el("div.twig", parent?.node.kind === "branch" && el("code.edge", hex(taken[0])), box, below));
    ancestors[depth] = { node, key, below };
  }
  const note = `${counted(fact(view, "keys"), "key")} in ${counted(fact(view, "nodes"), "node")}`;
  return el("div", figure("rax", view.next ? `${note}, the first ${view.next} drawn` : note, el("div.scroll", root)),
    search && drawSearch(search, boxes));
}

/**
 * @param {View} search
 * @param {Map<string, HTMLElement>} boxes
 * @returns {HTMLElement}
 */
function drawSearch(search, boxes) {
  const [ms, seq] = search.label.split("-").map((n) => BigInt(n).toString(16).padStart(16, "0"));
  const key = (ms + seq).match(/../g).map((digits) => parseInt(digits, 16));
  let matched = 0;
  const steps = parts(search, "path", "branch", "leaf").map((node) => {
    const element = boxes.get(String(key.slice(0, matched)));
    const bytes = key.slice(matched, (matched += node.kind === "path" ? labelsOf(node).length : 1)).map(hex).join(" ");
    const text = {
      path: `A path: the next bytes must be ${bytes}.`,
      branch: `A branch of ${labelsOf(node).length}: take ${bytes}.`,
      leaf: `A leaf: it leads to the listpack that starts at ${search.label}.`,
    }[node.kind];
    return { text, element, mark: "taken" };
  });
  return figure(`search for node ${search.label}`, key.map(hex).join(" "), drawSteps(steps));
}
