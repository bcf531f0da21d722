// The console's log and its history.
import { el } from "./dom.js";

const keptCommands = 200;

/** @type {string[]} */
const history = [];
let recalled = 0;

/**
 * @param {string} line
 * @param {string[]} reply
 * @param {boolean} failed
 */
export function logCommand(line, reply, failed) {
  const log = document.getElementById("log");
  log.append(el(failed ? "div.failed" : "div", el("div.command", line), el("pre", reply.join("\n"))));
  if (log.children.length > keptCommands) log.firstChild.remove();
  log.scrollTop = log.scrollHeight;
  if (history.at(-1) !== line) history.push(line);
  recalled = history.length;
}

/** @param {(line: string) => void} run */
export function startConsole(run) {
  const input = document.getElementById("line");
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) run(input.value);
    input.value = "";
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.max(0, Math.min(recalled + step, history.length));
    input.value = history[recalled] ?? "";
  });
  input.focus({ preventScroll: true });
}
