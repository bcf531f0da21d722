import { tracked } from "../changes.js";
import { button, counted, el, shorten } from "../dom.js";
import { explained } from "../tip.js";
import { fact, parts } from "../view.js";
import { drawField, drawGroup, figure } from "./bytes.js";
import { drawRax } from "./rax.js";

/** @import { View, Scene } from "../view.js" */

/**
 * @param {View} view
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawStream(view, scene) {
  const { search } = scene.report;
  const tree = drawRax(parts(view, "rax")[0], search);
  if (search) return el("div", tree, parts(search, "node").map(drawStreamNode));

  const nodes = parts(view, "node");
  const note = `${counted(fact(view, "length"), "entry", "entries")} in ${counted(fact(view, "nodes"), "node")}`;
  return el("div", parts(view, "group").map(drawConsumerGroup), tree, nodes.length === 1 && !view.next && fact(view, "nodes") === "1"
    ? drawStreamNode(nodes[0])
    : figure("listpacks", note + "; choose one to see its bytes", el("div.groups", nodes.map((node) => drawCard(node, scene)))));
}

/**
 * @param {View} part a master entry or an entry
 * @returns {string} the names and values that it stores
 */
function contentOf(part) {
  return part.fields.filter((field) => ["field", "value"].includes(field.name)).map((field) => field.meaning).join(" ");
}

/**
 * @param {View} node
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
function drawCard(node, scene) {
  const rows = parts(node, "master", "entry").map((part) => {
    const dead = fact(part, "tombstone") === "true";
    const row = el(`div.row.${part.kind}.${dead ? "dead" : ""}`, el("b", part.label ?? "master"), el("code", shorten(contentOf(part), 26)), dead && el("em", "tombstone"));
    return tracked(row, part.label ?? "master", String(dead));
  });
  const card = button("button.node.wide", [
    el("div.label", el("b", `node ${node.label}`)),
    el("div.values", rows, node.next && el("span", "and more")),
    el("div.caption", `${fact(node, "live")} live, ${fact(node, "deleted")} deleted, ${fact(node, "bytes")} B`),
  ], () => scene.inspect("node", fact(node, "number")));
  return tracked(card, node.label);
}

/**
 * @param {View} node
 * @returns {HTMLElement}
 */
export function drawStreamNode(node) {
  const groups = parts(node, "master", "entry").map((part) => {
    const dead = fact(part, "tombstone") === "true";
    const group = drawGroup(`div.${part.kind}.${dead ? "dead" : ""}`, [el("b", part.label ?? "master entry"), dead && el("em", "tombstone")],
      part.fields.map((field) => drawField("stream", field, 12)));
    return tracked(group, part.label ?? "master");
  });
  const note = `${fact(node, "live")} live and ${fact(node, "deleted")} deleted, in a listpack of ${counted(fact(node, "bytes"), "byte")}`;
  return tracked(figure(`node ${node.label}`, note, el("div.groups.rows", groups)), node.label);
}

/**
 * @param {View} group
 * @returns {HTMLElement}
 */
function drawConsumerGroup(group) {
  const consumers = parts(group, "consumer").map((consumer) => tracked(
    el("span.chip", el("code", shorten(consumer.label, 18)), el("small", `owns ${fact(consumer, "pending")}`)),
    consumer.label, fact(consumer, "pending")));
  const pending = parts(group, "pending").map((entry) => {
    const [owner, deliveries] = [fact(entry, "owner") ?? "nobody", fact(entry, "deliveries")];
    const chip = el("span.chip.pending", el("code", entry.label), el("small", `${shorten(owner, 18)} ×${deliveries}`));
    explained(chip, [entry.label, `Delivered ${counted(deliveries, "time")} and not acknowledged. It is with ${owner}.`]);
    return tracked(chip, entry.label, `${owner} ${deliveries}`);
  });
  const line = (title, chips, total) => el("div.axis", el("span", title), chips, total > chips.length && el("span.more", `${total} in all`));
  return tracked(figure(`group ${shorten(group.label, 24)}`, `last delivered ${fact(group, "last-delivered-id")}`,
    line("consumers", consumers, fact(group, "consumers")), line("pending", pending, fact(group, "pending"))), group.label);
}
