// Runs of real bytes, of which most pictures are made.
import { tracked } from "../changes.js";
import { counted, el, shorten } from "../dom.js";
import { glossary } from "../glossary.js";
import { explained } from "../tip.js";
import { bytesOf, hex } from "../view.js";

/** @import { Field } from "../view.js" */

const roles = {
  payload: ["data", "member", "value", "field", "registers", "VAL"],
  code: ["encoding", "tag", "flags", "ZERO", "XZERO"],
  link: ["backlen", "prevlen", "length"],
  idle: ["spare", "unused", "end"],
};

/**
 * @param {string} kind the structure's, for the glossary
 * @param {Field} field
 * @param {number} most how many bytes of the user's data to show
 * @returns {HTMLElement}
 */
export function drawField(kind, field, most = 16) {
  const role = Object.keys(roles).find((r) => roles[r].includes(field.name)) ?? "header";
  const title = field.meaning ? `${field.name}: ${field.meaning}` : field.name;
  const purpose = glossary[kind][field.name];
  const isText = field.meaning.startsWith('"') || field.name === "magic";
  const isSpare = field.name === "spare";
  const length = role === "payload" || isSpare ? most : field.size;

  const bytes = isSpare ? Array(Math.min(field.size, length)).fill(null) : bytesOf(field.bytes).slice(0, length);
  const cells = bytes.map((byte, i) => {
    if (byte === null) return el("span.byte.spare");
    const letter = isText && byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "";
    const cell = el("span.byte", hex(byte), letter && el("i", letter));
    const detail = `Byte ${field.offset + i} is 0x${hex(byte)} = ${byte} = ${byte.toString(2).padStart(8, "0")}`;
    explained(cell, [title, detail, purpose]);
    return kind === "cell" && !isText ? tracked(cell, "byte", hex(byte)) : cell;
  });
  const hidden = field.size - bytes.length;
  const value = !isText && /^-?\d+$/.test(field.meaning) ? shorten(field.meaning, 20) : "";
  const element = el(`div.field.${role}`,
    el("div.bytes", cells, hidden > 0 && el("span.more", `+${hidden}`)),
    el("div.caption", field.name, kind === "sds" && field.offset > most && ` from offset ${field.offset}`, value && el("b", value)));
  element.dataset.name = field.name;
  explained(element, [title, `${counted(field.size, "byte")} from offset ${field.offset}`, purpose]);
  const repeated = ["member", "VAL", "ZERO", "XZERO"].includes(field.name);
  const state = cells.some((cell) => cell.dataset.identity) ? "" : `${field.size} ${field.bytes}`;
  return tracked(element, repeated ? title : field.name, state);
}

/**
 * @param {string} name as for el
 * @param {import("../dom.js").Child} label
 * @param {HTMLElement[]} fields
 * @returns {HTMLElement} fields that belong together, under a label
 */
export function drawGroup(name, label, fields) {
  return el(name + ".group", el("div.label", label), el("div.fields", fields));
}

/**
 * @param {string} title
 * @param {string} note
 * @param {...import("../dom.js").Child} content
 * @returns {HTMLElement}
 */
export function figure(title, note, ...content) {
  return el("figure", el("figcaption", el("b", title), note), content);
}
