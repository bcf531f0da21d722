// The buttons around the picture. Those that do something run a command, so the console shows how.
import { button, el, fill } from "./dom.js";
import { fact, wordOf } from "./view.js";

/** @import { Answer, Look } from "./view.js" */

/**
 * @typedef {object} Actions
 * @property {(line: string) => Promise<void>} run
 * @property {(look: Partial<Look>) => Promise<void>} show
 */

const scans = { database: "SCAN", set: "SSCAN", hash: "HSCAN" };

/**
 * @param {Answer} answer
 * @param {?string} cursor
 * @param {Actions} actions
 */
export function showControls(answer, cursor, actions) {
  showKeys(answer, actions);
  showSettings(answer, actions);
  fill(document.getElementById("controls"), answer.after && [tools(answer, cursor, actions), pager(answer, actions)]);
}

/**
 * @param {Answer} answer
 * @param {?string} cursor
 * @param {Actions} actions
 * @returns {import("./dom.js").Child}
 */
function tools({ after, look }, cursor, { run, show }) {
  const { layout, type, encoding } = after;
  const command = (...words) => () => run(words.filter(Boolean).join(" "));
  const finder = (topic, label, hint) => {
    const input = Object.assign(el("input"), { placeholder: hint, ariaLabel: hint, required: true });
    const form = el(`form.${topic}`, input, el("button", label));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      run(`INSPECT ${topic.toUpperCase()} ${look.key} ${wordOf(new TextEncoder().encode(input.value))}`);
    });
    return form;
  };
  return [
    look.key && !["key", "layout"].includes(look.topic) && button("button.whole", "← The whole key", () => show({ topic: "key", key: look.key })),
    type === "string" && look.topic !== "bits" && layout.kind !== "hll" && button("button", "As bits", command("INSPECT BITS", look.key)),
    fact(layout, "rehash-index") && button("button.rehash", "Rehash one bucket", command("REHASH", look.key)),
    (layout.next || look.from > 0) && fact(layout, "rehash-index") &&
      button("button", "Go to the rehash index", () => show({ ...look, from: Math.max(fact(layout, "rehash-index") - 2, 0) })),
    layout.kind === "dict" && button("button.scan", Number(cursor) ? `Scan on from cursor ${cursor}` : "Start a scan",
      command(scans[type], look.key, cursor ?? "0", "COUNT 1")),
    encoding === "skiplist" && finder("search", "Trace a search", "member"),
    type === "stream" && finder("search", "Trace a search", "ID"),
    type === "zset" && (look.topic === "geo" || encoding === "listpack") && finder("geo", "As a geohash", "member"),
  ];
}

/**
 * @param {Answer} answer
 * @param {Actions} actions
 * @returns {import("./dom.js").Child}
 */
function pager({ after, look }, { show }) {
  const { next } = after.layout;
  if (!next && !look.from) return null;
  const turn = (name, label, from, possible) => Object.assign(button(name, label, () => show({ ...look, from })), { disabled: !possible });
  const from = Object.assign(el("input"), { type: "number", min: 0, value: look.from });
  from.addEventListener("change", () => show({ ...look, from: Math.max(Math.trunc(from.valueAsNumber) || 0, 0) }));
  return el("div.pager", turn("button", "First page", 0, look.from), el("label", "from", from), turn("button.next", "Next page", next, next));
}

/**
 * @param {Answer} answer
 * @param {Actions} actions
 */
function showKeys({ keys, look }, { show }) {
  const tab = (label, topic, key, current) => Object.assign(button("button", label, () => show({ topic, key })), { ariaCurrent: String(current) });
  fill(document.getElementById("keys"), tab("database", "db", "", look.topic === "db"),
    keys.map(({ text, word }) => tab(el("code", text), "key", word, look.key === word)));
}

/**
 * @param {Answer} answer
 * @param {Actions} actions
 */
function showSettings({ settings }, { run }) {
  const panel = document.getElementById("settings");
  if (!panel.hasChildNodes()) {
    fill(panel, settings.map(({ name }) => {
      const input = Object.assign(el("input"), { type: "number", name });
      input.addEventListener("change", () => run(`CONFIG SET ${name} ${input.value}`));
      return el("label", el("code", name), input);
    }));
  }
  for (const { name, value } of settings) panel.querySelector(`[name=${name}]`).value = value;
}
