// The right-hand side: why a key is stored as it is, its memory, and its picture.
import { markChanges } from "./changes.js";
import { counted, el, fill, sized } from "./dom.js";
import { drawBitmap, drawIntset, drawPacked, drawString, drawTwins } from "./pictures/blocks.js";
import { drawDict } from "./pictures/dict.js";
import { drawGeohash } from "./pictures/geohash.js";
import { drawHyperLogLog } from "./pictures/hll.js";
import { drawListNode, drawQuicklist } from "./pictures/quicklist.js";
import { drawSkiplist } from "./pictures/skiplist.js";
import { drawStream, drawStreamNode } from "./pictures/stream.js";
import { explained } from "./tip.js";

/** @import { Answer, Gauge, Memory, Report, Scene, View } from "./view.js" */

/** @type {Record<string, (view: View, scene: Scene) => HTMLElement>} */
const pictures = {
  cell: drawString,
  sds: drawString,
  bitmap: drawBitmap,
  listpack: drawPacked,
  twins: drawTwins,
  intset: drawIntset,
  quicklist: drawQuicklist,
  dict: drawDict,
  skiplist: drawSkiplist,
  hll: drawHyperLogLog,
  geohash: drawGeohash,
  stream: drawStream,
  node: (view, scene) => (scene.report.type === "list" ? drawListNode : drawStreamNode)(view, scene),
};

const memoryParts = {
  payload: "Your own bytes, as they are stored.",
  headers: "Lengths, links and tables.",
  slack: "Room to grow, and rounding up to the allocator's sizes.",
};

/**
 * @param {Answer} answer
 * @param {?Report} before what to compare the picture with
 * @param {Omit<Scene, "report">} scene
 */
export function showStage({ after, look }, before, scene) {
  const [summary, picture] = [document.getElementById("summary"), document.getElementById("picture")];
  if (!after) {
    fill(summary);
    fill(picture, el("p.empty", look.key ? `There is no key ${look.key}.` : "The key that a command touches is drawn here."));
    return;
  }
  const draw = (report) => el("div", pictures[report.layout.kind](report.layout, { ...scene, report }));
  const drawing = draw(after);
  const gone = before?.layout.kind === after.layout.kind ? markChanges(draw(before), drawing) : 0;
  const converted = before?.why && before.type === after.type && before.why.form !== after.why.form;
  fill(summary,
    el("h2", el("code", after.key), after.type && [el("span.badge", after.type), el("span.badge.encoding", after.encoding)]),
    converted && el("p.conversion", el("b", `${before.why.form} → ${after.why.form}`), after.why.reason),
    after.why && el("div.cards",
      el("div.why", el("h3", `Why ${after.why.form}`), el("p", !converted && after.why.reason + " ", after.why.next), after.why.gauges?.map(drawGauge)),
      after.memory && drawMemory(after.memory, before?.memory)));
  fill(picture, drawing, drawLegend(drawing, gone));
}

/**
 * @param {Gauge} gauge
 * @returns {HTMLElement}
 */
function drawGauge({ measure, used, limit, setting }) {
  const most = limit.toLocaleString("en");
  const text = used > limit ? ` ${measure}, over the limit of ${most}` : ` of ${most} ${measure}`;
  return el(used > limit ? "div.gauge.over" : "div.gauge", el("div.meter", sized("div", used / Math.max(limit, 1))),
    el("span", el("b", used.toLocaleString("en")), text), setting && el("code", setting));
}

/**
 * @param {Memory} memory
 * @param {Memory} [before]
 * @returns {HTMLElement}
 */
function drawMemory(memory, before = memory) {
  const total = (m) => m.payload + m.headers + m.slack;
  const growth = total(memory) - total(before);
  const each = (draw) => Object.entries(memoryParts).map(([name, purpose]) => explained(draw(name), [name, purpose]));
  return el("div.memory",
    el("h3", `Memory: ${counted(total(memory), "byte")}`, growth !== 0 && el("em", growth.toLocaleString("en", { signDisplay: "always" }))),
    el("div.stack", each((name) => sized(`div.${name}`, memory[name] / total(memory)))),
    el("div.key", each((name) => el(`span.${name}`, `${name} `, el("b", memory[name].toLocaleString("en"))))));
}

/**
 * @param {HTMLElement} drawing
 * @param {number} gone
 * @returns {HTMLElement}
 */
function drawLegend(drawing, gone) {
  return el("p.legend",
    drawing.querySelector(".fresh") && el("span.is-fresh", "new"),
    drawing.querySelector(".changed") && el("span.is-changed", "changed"),
    gone > 0 && el("span.is-gone", `${counted(gone, "part")} no longer here`));
}
