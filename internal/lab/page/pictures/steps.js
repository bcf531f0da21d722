import { el } from "../dom.js";

/**
 * Lists the steps of a search, with a slider that replays them on the drawing.
 * @param {{text: string, element: Element | undefined, mark: string}[]} steps mark is a class for the element
 * @returns {HTMLElement}
 */
export function drawSteps(steps) {
  const items = steps.map((step) => el("li", step.text));
  const slider = Object.assign(el("input"), { type: "range", max: steps.length, value: steps.length });
  const replay = () => steps.forEach((step, i) => {
    step.element?.classList.toggle(step.mark, i < slider.valueAsNumber);
    items[i].classList.toggle("ahead", i >= slider.valueAsNumber);
  });
  slider.addEventListener("input", replay);
  replay();
  return el("div.steps", el("label", "Replay", slider), el("ol", items));
}
