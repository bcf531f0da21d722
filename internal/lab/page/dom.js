// Builders for elements. Text only ever enters the page as text nodes, so a key cannot become markup.

/** @typedef {Node | string | number | false | null | undefined | Child[]} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {...Child} children
 * @returns {T}
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/**
 * @param {string} name a tag and its classes: "div.entry.dead"
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}

/**
 * @param {string} name as for el
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 * @returns {SVGElement}
 */
export function svg(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  return fill(element, children);
}

/**
 * @param {string} name as for el
 * @param {Child} label
 * @param {() => void} action
 * @returns {HTMLElement}
 */
export function button(name, label, action) {
  const element = el(name, label);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} name as for el
 * @param {number} share from 0 to 1
 * @returns {HTMLElement} an element whose --share the style sheet turns into a length
 */
export function sized(name, share) {
  const element = el(name);
  element.style.setProperty("--share", Math.min(share, 1));
  return element;
}

/**
 * @param {string} text
 * @param {number} length
 * @returns {string}
 */
export function shorten(text, length) {
  const characters = [...text];
  return characters.length > length ? characters.slice(0, length - 1).join("") + "…" : text;
}

/**
 * @param {number | string} n
 * @param {string} one
 * @param {string} many
 * @returns {string} "1 node" or "2,000 nodes"
 */
export function counted(n, one, many = one + "s") {
  return `${Number(n).toLocaleString("en")} ${Number(n) === 1 ? one : many}`;
}
