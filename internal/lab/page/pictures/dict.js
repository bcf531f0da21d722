import { tracked } from "../changes.js";
import { counted, el, shorten } from "../dom.js";
import { explained } from "../tip.js";
import { fact, parts } from "../view.js";
import { figure } from "./bytes.js";

/** @import { View, Scene } from "../view.js" */

const mostBitsShown = 6; // more of a hash would crowd the chain, so they are left to the tooltip

/**
 * @param {View} view
 * @param {Scene} scene
 * @returns {HTMLElement}
 */
export function drawDict(view, scene) {
  const rehashIndex = fact(view, "rehash-index");
  const tables = parts(view, "table").map((table) => {
    const bits = Math.log2(fact(table, "size"));
    const role = rehashIndex === undefined ? "" : table.label === "0" ? ", emptying" : ", filling";
    const buckets = parts(table, "bucket").map((bucket) => {
      const row = drawBucket(bucket, table.label, bits, scene.cursor);
      if (table.label === "0" && rehashIndex !== undefined) {
        row.classList.toggle("moved", Number(bucket.label) < Number(rehashIndex));
        if (bucket.label === rehashIndex) row.append(el("em.marker.rehash", "rehash index"));
      }
      return row;
    });
    return el("div.table", el("div.label", el("b", `table ${table.label}`), el("span", counted(2 ** bits, "bucket") + role)),
      el(rehashIndex === undefined && buckets.length > 8 ? "div.buckets.split" : "div.buckets", buckets));
  });
  const rehashing = rehashIndex === undefined ? "" : `, rehashing from bucket ${rehashIndex}`;
  return figure("dict", counted(fact(view, "used"), "entry", "entries") + rehashing, el("div.tables", tables));
}

/**
 * @param {View} bucket
 * @param {string} table
 * @param {number} bits in a bucket's number
 * @param {?string} cursor
 * @returns {HTMLElement}
 */
function drawBucket(bucket, table, bits, cursor) {
  const binary = (n) => BigInt.asUintN(bits, BigInt(n)).toString(2).padStart(bits, "0");
  const scanOrder = (n) => [...binary(n)].reverse().join("");
  const scanned = cursor === "0" || (cursor !== null && scanOrder(bucket.label) < scanOrder(cursor));
  const atCursor = cursor !== null && !scanned && binary(bucket.label) === binary(cursor);

  const nodes = parts(bucket, "node").map((node) => {
    const [hash, value, deadline] = ["hash", "value", "deadline"].map((name) => fact(node, name));
    const chip = el("span.chip", el("code", shorten(node.label, 18)), value && el("code.value", shorten(value, 10)),
      bits <= mostBitsShown && el("small", hash.slice(-bits - 1, -bits), el("b", hash.slice(-bits))));
    explained(chip, [node.label, value && `Value: ${value}`, deadline && `Expires at ${deadline}`,
      `Its hash ends in ${hash.slice(2)}. The last ${bits} bits choose its bucket in this table.`]);
    return el("span.hop", tracked(chip, node.label, `${bits} ${value} ${deadline}`));
  });
  const slot = explained(el("span.slot", el("span", bucket.label), el("b", binary(bucket.label))),
    [`Bucket ${bucket.label} of table ${table}`, scanned ? "The scan has been here." : undefined]);
  return el(scanned ? "div.bucket.scanned" : "div.bucket", slot, nodes,
    fact(bucket, "chain") && el("span.more", `${fact(bucket, "chain")} in all`), atCursor && el("em.marker.cursor", "cursor"));
}
