// What a command changed is found by drawing the key before and after it, and comparing the drawings.

/**
 * Makes an element count in the comparison.
 * @template {Element} T
 * @param {T} element
 * @param {string} identity the same in both drawings, among the parts of the nearest tracked ancestor
 * @param {string} state differs if the part has changed
 * @returns {T}
 */
export function tracked(element, identity, state = "") {
  Object.assign(element.dataset, { identity, state });
  return element;
}

/**
 * @param {Element} parent
 * @param {Map<string, Element>} found
 * @returns {Map<string, Element>} the outermost tracked elements in parent; namesakes are numbered
 */
function trackedIn(parent, found = new Map()) {
  for (const child of parent.children) {
    if (child.dataset.identity === undefined) {
      trackedIn(child, found);
      continue;
    }
    let n = 0;
    while (found.has(`${n} ${child.dataset.identity}`)) n++;
    found.set(`${n} ${child.dataset.identity}`, child);
  }
  return found;
}

/**
 * Gives the parts of after the class "fresh" or "changed".
 * @param {Element} before
 * @param {Element} after
 * @returns {number} how many parts have gone
 */
export function markChanges(before, after) {
  const old = trackedIn(before);
  let gone = 0;
  for (const [identity, element] of trackedIn(after)) {
    const twin = old.get(identity);
    old.delete(identity);
    if (!twin) {
      element.classList.add("fresh");
      continue;
    }
    element.classList.toggle("changed", twin.dataset.state !== element.dataset.state);
    gone += markChanges(twin, element);
  }
  return gone + old.size;
}
