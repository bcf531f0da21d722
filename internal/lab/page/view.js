// The shapes that the server sends: see internal/explain and internal/inspect.

/**
 * @typedef {{offset: number, size: number, bytes: ?string, name: string, meaning: string}} Field
 * @typedef {{kind: string, label?: string, facts?: {name: string, value: string}[], fields?: Field[],
 *   children?: View[], grid?: string, next?: number}} View
 * @typedef {{measure: string, used: number, limit: number, setting?: string}} Gauge
 * @typedef {{form: string, reason: string, next: string, gauges?: Gauge[]}} Why
 * @typedef {{payload: number, headers: number, slack: number}} Memory
 * @typedef {{key: string, type: string, encoding: string, why?: Why, memory?: Memory, layout: View, search?: View}} Report
 * @typedef {{topic: string, key: string, target: string, from: number}} Look
 * @typedef {{reply: string[], failed: boolean, look: Look, before: ?Report, after: ?Report, cursor?: string,
 *   keys: {text: string, word: string}[], settings: {name: string, value: string}[]}} Answer
 *
 * @typedef {object} Scene what a picture needs besides its view
 * @property {Report} report
 * @property {?string} cursor that of the scan under way in this picture
 * @property {(topic: string, target: string) => void} inspect shows another picture of the same key
 */

/**
 * @param {View} view
 * @param {string} name
 * @returns {string | undefined}
 */
export function fact(view, name) {
  return view.facts?.find((f) => f.name === name)?.value;
}

/**
 * @param {View} view
 * @param {...string} kinds
 * @returns {View[]}
 */
export function parts(view, ...kinds) {
  return (view.children ?? []).filter((child) => kinds.includes(child.kind));
}

/**
 * @param {?string} base64
 * @returns {number[]}
 */
export function bytesOf(base64) {
  return Array.from(atob(base64 ?? ""), (character) => character.charCodeAt(0));
}

/**
 * @param {number} byte
 * @returns {string}
 */
export function hex(byte) {
  return byte.toString(16).padStart(2, "0");
}

/**
 * @param {Iterable<number>} bytes
 * @returns {string} one word for the console
 */
export function wordOf(bytes) {
  const text = Array.from(bytes, (byte) => {
    const character = String.fromCharCode(byte);
    return /[\w:.-]/.test(character) ? character : "\\x" + hex(byte);
  }).join("");
  return /^[^\\]+$/.test(text) ? text : `"${text}"`;
}
