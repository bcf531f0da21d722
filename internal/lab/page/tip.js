// The one tooltip, which explains whatever the pointer is on.
import { el, fill } from "./dom.js";

/** @typedef {(string | undefined)[]} Tip a title, then paragraphs */

/** @type {WeakMap<Element, Tip | ((event: PointerEvent) => Tip)>} */
const tips = new WeakMap();

/**
 * @template {Element} T
 * @param {T} element
 * @param {Tip | ((event: PointerEvent) => Tip)} tip
 * @returns {T}
 */
export function explained(element, tip) {
  tips.set(element, tip);
  return element;
}

/** @param {PointerEvent} event */
export function showTip(event) {
  const box = document.getElementById("tip");
  let target = event.target;
  while (target && !tips.has(target)) target = target.parentElement;
  box.hidden = !target;
  if (!target) return;

  const tip = tips.get(target);
  const [title, ...paragraphs] = typeof tip === "function" ? tip(event) : tip;
  fill(box, el("strong", title), paragraphs.map((text) => text && el("p", text)));
  const gap = 16;
  const below = event.clientY + gap + box.offsetHeight < innerHeight;
  box.style.left = Math.max(4, Math.min(event.clientX + gap, innerWidth - box.offsetWidth - gap)) + "px";
  box.style.top = (below ? event.clientY + gap : event.clientY - gap - box.offsetHeight) + "px";
}
