import { tracked } from "../changes.js";
import { counted, el, sized, svg } from "../dom.js";
import { explained } from "../tip.js";
import { bytesOf, fact, parts } from "../view.js";
import { drawField, drawGroup, figure } from "./bytes.js";

/** @import { View } from "../view.js" */

const side = 128; // registers in a row of the map
const fewRegisters = 64; // up to so many are ringed, or they would be lost in it

/**
 * @param {View} view
 * @returns {HTMLElement}
 */
export function drawHyperLogLog(view) {
  const fields = view.fields.map((field) => drawField("hll", field));
  const isDense = fact(view, "encoding") === "dense";
  const runs = fields.slice(4).map((field, i) => drawGroup("div", el("span", view.fields[4 + i].meaning.replace(" hold", ":")), field));
  return el("div",
    view.grid && el("div.beside",
      figure("registers", `${Number(fact(view, "filled")).toLocaleString("en")} of 16,384 are not zero`, drawMap(bytesOf(view.grid))),
      figure("registers by value", `the estimate is ${Number(fact(view, "estimate")).toLocaleString("en")}`, drawHistogram(parts(view, "ranks")[0]))),
    figure(isDense ? "dense bytes" : "sparse bytes", fact(view, "error") ?? counted(fact(view, "bytes"), "byte"),
      el("div.groups", drawGroup("div", el("span", "header"), fields.slice(0, 4)), runs)));
}

/**
 * @param {number[]} registers
 * @returns {HTMLElement}
 */
function drawMap(registers) {
  const canvas = Object.assign(el("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  const filled = [...registers.keys()].filter((i) => registers[i] > 0);
  for (const i of filled) {
    const heat = Math.min(registers[i], 8) / 8;
    pen.fillStyle = `hsl(${140 + 120 * heat} 55% ${68 - 45 * heat}%)`;
    pen.fillRect(i % side, Math.floor(i / side), 1, 1);
  }
  const rings = filled.length > fewRegisters ? [] : filled.map((i) =>
    tracked(svg("circle", { cx: (i % side) + 0.5, cy: Math.floor(i / side) + 0.5, r: 3 }), String(i), String(registers[i])));
  return explained(el("div.map", canvas, svg("svg", { viewBox: `0 0 ${side} ${side}` }, rings)), (event) => {
    const box = canvas.getBoundingClientRect();
    const cell = (offset) => Math.max(0, Math.min(Math.floor((offset / box.width) * side), side - 1));
    const i = cell(event.clientY - box.top) * side + cell(event.clientX - box.left);
    return [`Register ${i} holds ${registers[i]}`, registers[i] === 0
      ? "No element has hashed to it."
      : `The longest run of zero bits among its elements' hashes is ${registers[i] - 1}.`];
  });
}

/**
 * @param {View} ranks
 * @returns {HTMLElement}
 */
function drawHistogram(ranks) {
  const rows = ranks.facts.filter((f) => f.name !== "0");
  const most = Math.max(...rows.map((f) => Number(f.value)));
  return el("div.histogram", rows.map((f) => [el("code", f.name), el("div", sized("span.bar", f.value / most), el("small", f.value))]));
}
