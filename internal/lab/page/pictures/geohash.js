import { tracked } from "../changes.js";
import { el, svg } from "../dom.js";
import { explained } from "../tip.js";
import { fact, parts } from "../view.js";
import { figure } from "./bytes.js";

/** @import { View } from "../view.js" */

const halvingsShown = 12;

/**
 * @param {View} view
 * @returns {HTMLElement}
 */
export function drawGeohash(view) {
  const cells = parts(view, "cell");
  const columns = [...fact(view, "longitude-bits")].map((across, i) => {
    const up = fact(view, "latitude-bits")[i];
    const column = el("div.pair", el("span.bit.across", across), el("span.bit.up", up));
    explained(column, [`Halving ${i + 1}: ${quarter(across + up)}`, "The longitude's bit comes first, then the latitude's."]);
    for (const bit of column.children) tracked(bit, "bit", bit.textContent);
    return column;
  });
  const axis = (name, side, degrees) => el("div.axis", el(`span.bit.${side}`), `${name} ${Number(degrees).toFixed(4)}°`, el("code", fact(view, `${name}-bits`)));
  return el("div",
    figure(fact(view, "member"), `score ${fact(view, "score")}, geohash ${view.label}`,
      axis("longitude", "across", fact(view, "longitude")), axis("latitude", "up", fact(view, "latitude")), el("div.pairs", columns)),
    figure("zooming in", "each square is the shaded quarter of the one before",
      el("div.groups", cells.slice(0, halvingsShown).map((cell) => drawHalving(cell, view)))));
}

/**
 * @param {string} bits
 * @returns {string}
 */
function quarter(bits) {
  return `${bits[1] === "1" ? "north" : "south"}-${bits[0] === "1" ? "east" : "west"}`;
}

/**
 * @param {View} cell
 * @param {View} place
 * @returns {HTMLElement}
 */
function drawHalving(cell, place) {
  const half = 52;
  const bits = fact(cell, "bits");
  const [west, east, south, north] = ["west", "east", "south", "north"].map((name) => Number(fact(cell, name)));
  const corner = (b) => ({ x: b[0] * half + 1, y: (1 - b[1]) * half + 1 });
  const quarters = ["00", "01", "10", "11"].map((b) => svg(b === bits ? "g.chosen" : "g", {},
    svg("rect", { ...corner(b), width: half, height: half }),
    svg("text", { x: corner(b).x + 11, y: corner(b).y + 13 }, b)));
  const dot = svg("circle", {
    cx: corner(bits).x + (half * (fact(place, "longitude") - west)) / (east - west),
    cy: corner(bits).y + (half * (north - fact(place, "latitude"))) / (north - south),
    r: 3.5,
  });
  const kilometresPerDegree = 111.2;
  const height = (north - south) * kilometresPerDegree;
  const halving = el("div.halving", el("div.label", el("b", cell.label), el("span", quarter(bits))),
    svg("svg", { width: 2 * half + 2, height: 2 * half + 2 }, quarters, dot),
    el("div.caption", `${height.toLocaleString("en", { maximumSignificantDigits: 3 })} km tall`));
  return explained(halving, [`Halving ${cell.label}: ${bits}`,
    `Longitude ${west.toFixed(3)}° to ${east.toFixed(3)}°, latitude ${south.toFixed(3)}° to ${north.toFixed(3)}°.`]);
}
