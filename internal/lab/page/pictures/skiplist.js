import { tracked } from "../changes.js";
import { counted, el, shorten, svg } from "../dom.js";
import { explained } from "../tip.js";
import { bytesOf, fact, parts, wordOf } from "../view.js";
import { figure } from "./bytes.js";
import { drawSteps } from "./steps.js";

/** @import { View, Scene } from "../view.js" */

const columnWidth = 62;
const boxWidth = 24;
const levelHeight = 40;
const margin = 34;

/**
 * @param {View} view
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawSkiplist(view, scene) {
  const nodes = parts(view, "head", "node");
  const levels = Number(fact(view, "levels"));
  const firstRank = nodes.length > 1 ? Number(fact(nodes[1], "rank")) : 0;
  const floor = levels * levelHeight + 8;
  const y = (level) => floor - (level + 0.5) * levelHeight;
  const x = (column) => margin + column * columnWidth;

  const links = [];
  const towers = nodes.map((node, column) => {
    for (const level of parts(node, "level")) {
      const to = fact(level, "to");
      const toColumn = to === "end" ? nodes.length : Math.min(to - firstRank + 1, nodes.length);
      const end = toColumn < 1 ? x(1) - 14 : x(toColumn); // the head's link may end before this page
      links.push(drawLink(node, level, x(column) + boxWidth, end, y(Number(level.label))));
    }
    return drawTower(node, x(column), floor, scene);
  });
  const names = Array.from({ length: levels }, (_, level) => svg("text.note", { x: 12, y: y(level) + 4 }, `L${level}`));
  const skipped = firstRank > 0 && explained(svg("path.skipped", { d: `M${x(1) - 9} 0V${floor}` }), [`${counted(firstRank, "node")} left out here`]);
  const drawing = svg("svg.skiplist", { width: x(nodes.length) + 28, height: floor + 56 }, names, links, skipped, towers);
  return el("div",
    figure("skiplist", `${counted(fact(view, "length"), "node")} on ${counted(levels, "level")}${skipped ? `, from rank ${firstRank}` : ""}; choose one to search for it`,
      el("div.scroll", drawing)),
    scene.report.search && drawSearch(scene.report.search, links));
}

/**
 * @param {View} node
 * @param {View} level
 * @param {number} from
 * @param {number} to
 * @param {number} y
 * @returns {SVGElement}
 */
function drawLink(node, level, from, to, y) {
  const span = fact(level, "span");
  const link = svg(span ? "g.link" : "g.link.last", {},
    svg("path.reach", { d: `M${from} ${y}H${to}` }),
    svg("path", { d: `M${from} ${y}H${to - 2}m-6 -4l6 4l-6 4` }),
    span ? svg("text", { x: from + 16, y: y - 6 }, span) : svg("text.note", { x: to + 12, y: y + 4 }, "nil"));
  link.dataset.place = `${fact(node, "rank") ?? -1} ${level.label}`;
  explained(link, [`Level ${level.label}`, span ? `Leads to rank ${fact(level, "to")}, ${counted(span, "place")} on.` : "The level ends here."]);
  return tracked(link, `${node.label} ${level.label}`, span);
}

/**
 * @param {View} node
 * @param {number} x
 * @param {number} floor
 * @param {Scene} scene
 * @returns {SVGElement}
 */
function drawTower(node, x, floor, scene) {
  const boxes = parts(node, "level").map((_, level) =>
    svg("rect", { x, y: floor - (level + 1) * levelHeight, width: boxWidth, height: levelHeight }));
  const text = (name, row, content) => svg(name, { x: x + boxWidth / 2, y: floor + 16 * row }, content);
  if (node.kind === "head") return svg("g.tower.head", {}, boxes, text("text.note", 1, "head"));

  const [score, rank] = [fact(node, "score"), fact(node, "rank")];
  const tower = svg(scene.report.search?.label === node.label ? "g.tower.sought" : "g.tower", {}, boxes,
    text("text.name", 1, ending(node.label.slice(1, -1))), text("text", 2, shorten(score, 8)), text("text.note", 3, `#${rank}`));
  const member = bytesOf(node.fields.find((field) => field.name === "member").bytes).slice(1); // after its length
  tower.addEventListener("click", () => scene.inspect("search", wordOf(member)));
  explained(tower, [node.label, `Score ${score}, rank ${rank}, on ${counted(boxes.length, "level")}.`]);
  return tracked(tower, node.label, score);
}

/**
 * @param {string} member
 * @returns {string} what fits under a tower: the end, where neighbours tend to differ
 */
function ending(member) {
  const characters = [...member];
  return characters.length > 7 ? "…" + characters.slice(-6).join("") : member;
}

/**
 * @param {View} search
 * @param {SVGElement[]} links
 * @returns {HTMLElement}
 */
function drawSearch(search, links) {
  const steps = search.children.map((step) => {
    const [level, from, to, score] = ["level", "from", "to", "score"].map((name) => fact(step, name));
    const next = `Level ${level} leads to ${shorten(step.label, 24)} (${score})`;
    const stop = level === "0" ? "That is the target" : "Not before the target, so drop a level";
    return {
      text: step.kind === "forward" ? `${next}. Follow it: ${Number(from) + 1} + ${to - from} = ${Number(to) + 1} passed.` : `${next}. ${stop}.`,
      element: links.find((link) => link.dataset.place === `${from} ${level}`),
      mark: step.kind === "forward" ? "taken" : "refused",
    };
  });
  return figure(`search for ${shorten(search.label, 24)}`, `its rank is ${fact(search, "rank")}`, drawSteps(steps));
}
