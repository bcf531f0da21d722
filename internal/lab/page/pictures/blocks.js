// The encodings that are one block of bytes.
import { tracked } from "../changes.js";
import { counted, el, shorten } from "../dom.js";
import { explained } from "../tip.js";
import { bytesOf, fact, parts } from "../view.js";
import { drawField, drawGroup, figure } from "./bytes.js";

/** @import { View, Scene } from "../view.js" */

/**
 * @param {View} view an sds, or a string inside its key's entry
 * @returns {HTMLElement}
 */
export function drawString(view) {
  const fields = view.fields.map((field) => drawField(view.kind, field, 64));
  const content = el("div.fields", fields);
  if (view.kind === "cell") return figure("In the key's entry", "no block of its own", content);
  return figure("sds", `${counted(fact(view, "len"), "byte")} in use of ${Number(fact(view, "alloc")).toLocaleString("en")}`, content);
}

/**
 * @param {View} entry of a listpack or ziplist
 * @returns {string}
 */
export function valueOf(entry) {
  const data = entry.fields.find((field) => field.name === "data");
  return data?.meaning ?? entry.fields.find((field) => field.name === "encoding").meaning.split(" ").at(-1);
}

/**
 * @param {View} view a listpack or a ziplist
 * @param {Scene} scene
 * @param {number} most how many bytes of a field to show
 * @returns {HTMLElement}
 */
export function drawPacked(view, scene, most = 12) {
  const draw = (fields) => fields.map((field) => drawField(view.kind, field, most));
  const names = { hash: ["name", "value", "deadline"], zset: ["member", "score"] }[scene.report.type];
  const stride = Number(fact(view, "entries-per-field") ?? names?.length);
  const entries = parts(view, "entry").map((entry) => {
    const cascade = fact(entry, "cascade");
    const label = [el("span", names?.[entry.label % stride] ?? entry.label), el("b", shorten(valueOf(entry), most + 4)),
      cascade && el("em", `cascade ${cascade}`)];
    return tracked(drawGroup(cascade ? "div.entry.cascade" : "div.entry", label, draw(entry.fields)), valueOf(entry));
  });
  const own = [view, ...parts(view, "end")].flatMap((part) => part.fields);
  const [header, end] = [own.filter((f) => f.name !== "end"), own.filter((f) => f.name === "end")];
  const note = `${counted(fact(view, "entries"), "entry", "entries")} in ${counted(fact(view, "bytes"), "byte")}`;
  const element = figure(view.kind, note, el("div.groups",
    drawGroup("div", el("span", "header"), draw(header)), entries, end.length > 0 && drawGroup("div", "", draw(end))));
  element.classList.add(view.kind);
  return tracked(element, view.kind);
}

/**
 * @param {View} view
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawTwins(view, scene) {
  return el("div", view.children.map((twin) => drawPacked(twin, scene, 2)));
}

/**
 * @param {View} view
 * @returns {HTMLElement}
 */
export function drawIntset(view) {
  const fields = view.fields.map((field) => drawField("intset", field));
  return figure("intset", `${counted(fact(view, "entries"), "member")} in ${counted(fact(view, "bytes"), "byte")}`,
    el("div.groups", drawGroup("div", el("span", "header"), fields.slice(0, 2)),
      drawGroup("div", el("span", "members, in order"), fields.slice(2))));
}

/**
 * @param {View} view
 * @returns {HTMLElement}
 */
export function drawBitmap(view) {
  const octets = (view.fields ?? []).map((field) => {
    const bits = [...bytesOf(field.bytes)[0].toString(2).padStart(8, "0")].map((bit, i) => {
      const offset = 8 * field.offset + i;
      const cell = tracked(el(bit === "1" ? "span.bit.set" : "span.bit", bit), String(offset), bit);
      return explained(cell, [`Bit ${offset} is ${bit}`, `In byte ${field.offset}. Bit 0 of a byte is its highest.`]);
    });
    return tracked(drawGroup("div", el("span", `bits ${8 * field.offset}–${8 * field.offset + 7}`), bits), String(field.offset));
  });
  return figure("bitmap", `${counted(fact(view, "bits"), "bit")}, ${fact(view, "set-on-page") ?? 0} set on this page`,
    el("div.groups", octets));
}
