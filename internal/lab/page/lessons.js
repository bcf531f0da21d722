// The guided lessons. A step's commands are run as it is shown, so its paragraph describes the picture.
import { button, el, fill } from "./dom.js";

/** @typedef {{title: string, steps: {text: string, commands: string[]}[]}} Lesson */

/**
 * @param {Lesson[]} lessons
 * @param {(...lines: string[]) => Promise<void>} run
 */
export function startLessons(lessons, run) {
  const panel = document.getElementById("lesson");
  const tabs = lessons.map((lesson, i) => button("button", lesson.title, () => replay(i, 0)));
  fill(document.getElementById("lessons"), tabs);
  fill(panel, el("h2", "See how Redis stores data"),
    el("p", "Type any command below, and the key's real bytes and nodes are drawn. Or take a lesson; each starts from an empty server."),
    el("div.buttons", button("button.primary", "Start the first lesson", () => replay(0, 0))));

  /**
   * @param {number} number the lesson's
   * @param {number} step
   */
  function replay(number, step) {
    show(number, step);
    document.getElementById("log").replaceChildren();
    run("RESTART", ...lessons[number].steps.slice(0, step + 1).flatMap((s) => s.commands));
  }

  /**
   * @param {number} number the lesson's
   * @param {number} step
   */
  function show(number, step) {
    const { title, steps } = lessons[number];
    tabs.forEach((tab, i) => (tab.ariaCurrent = String(i === number)));
    const forward = step + 1 < steps.length
      ? button("button.primary.next", "Next step", () => {
        show(number, step + 1);
        run(...steps[step + 1].commands);
      })
      : number + 1 < lessons.length && button("button.primary", `Next: ${lessons[number + 1].title}`, () => replay(number + 1, 0));
    fill(panel, el("h2", title, el("small", `${step + 1} of ${steps.length}`)),
      el("p", steps[step].text.split("`").map((text, i) => (i % 2 ? el("code", text) : text))),
      el("div.buttons", step > 0 && button("button.back", "Back", () => replay(number, step - 1)), forward));
    if (forward) forward.focus({ preventScroll: true });
  }
}
