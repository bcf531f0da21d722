import { tracked } from "../changes.js";
import { button, counted, el, shorten, sized } from "../dom.js";
import { explained } from "../tip.js";
import { fact, parts } from "../view.js";
import { drawPacked, valueOf } from "./blocks.js";
import { drawField, figure } from "./bytes.js";

/** @import { View, Scene } from "../view.js" */

/**
 * @param {View} view
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawQuicklist(view, scene) {
  const nodes = parts(view, "node").map((node) => el("div.linked", drawCard(node, scene)));
  return figure("quicklist", `${counted(fact(view, "elements"), "element")} in ${counted(fact(view, "nodes"), "node")}`,
    el("div.chain", nodes));
}

/**
 * @param {View} node
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
function drawCard(node, scene) {
  const [elements, bytes, compressed] = ["elements", "bytes", "compressed"].map((name) => fact(node, name));
  const values = parts(node, "listpack").flatMap((listpack) => parts(listpack, "entry").map(valueOf));
  const isPlain = fact(node, "container") === "plain";
  const card = button(compressed ? "button.node.compressed" : "button.node", [
    el("div.label", el("b", `node ${node.label}`), el("span", isPlain ? "plain" : `${fact(node, "percent-full")}% full`)),
    el("div.meter", sized("div", isPlain ? 1 : fact(node, "percent-full") / 100)),
    el("div.values",
      values.map((value) => el("code", shorten(value, 15))),
      compressed ? el("span", `compressed to ${counted(compressed, "byte")}`) : isPlain && el("code", shorten(node.fields[0].meaning, 16)),
      values.length > 0 && elements > values.length && el("span", `and ${elements - values.length} more`)),
    el("div.caption", `${counted(elements, "element")}, ${bytes} B`),
  ], () => scene.inspect("node", node.label));
  explained(card, [`Node ${node.label}`, "Choose it to see its bytes."]);
  // A node has no name, but one that keeps its first element is surely the same.
  return tracked(card, values[0] ?? node.fields[0].bytes, `${elements} ${bytes} ${values}`);
}

/**
 * @param {View} node
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawListNode(node, scene) {
  const compressed = fact(node, "compressed");
  const note = compressed ? `stored as these ${compressed} bytes, which unpack to ${fact(node, "bytes")}` : fact(node, "container");
  return el("div",
    figure(`node ${node.label}`, note, el("div.fields", node.fields?.map((field) => drawField("quicklist", field, 64)))),
    parts(node, "listpack").map((listpack) => drawPacked(listpack, scene)));
}
