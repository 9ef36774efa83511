// Lays a call tree out in rows, folding chains of framework frames into one. The server decides
// which frames can fold.

import { FLAG } from "./scene.js";
import { showsSections } from "./words.js";

/** @import { CallTree } from "./call-tree.js" */
/** @import { Box, Scene } from "./scene.js" */
/** @import { Span } from "./viewport.js" */

/**
 * @typedef {object} Folding
 * @property {boolean} enabled
 * @property {ReadonlySet<number>} opened The keys of the first frames of the chains that the user opened.
 * @property {number | null} selected A chain that would hide this key is open too.
 * @property {(child: number, parent: number) => boolean} [separates] Whether a node must not share
 *   its parent's row, as when their colours differ.
 */

/**
 * For each node, the first node of its chain; and the chains that are open.
 * @param {CallTree} tree
 * @param {Folding} folding
 */
function findChains(tree, { enabled, opened, selected, separates }) {
  const { parent, flags, key } = tree.nodes;
  const heads = new Int32Array(tree.size);
  /** @type {Set<number>} */
  const open = new Set();
  for (let i = 0; i < tree.size; i++) {
    // Sections nest only a few deep, and the framework's say what a frame was doing.
    const foldable =
      enabled && !showsSections() && tree.frame(i) && parent[i] >= 0 && flags[i] & FLAG.foldable;
    const folds = foldable && !separates?.(i, parent[i]);
    heads[i] = folds ? heads[parent[i]] : i;
    if (folds && (key[i] === selected || opened.has(key[heads[i]]))) open.add(heads[i]);
  }
  return { heads, open };
}

/**
 * @param {CallTree} tree
 * @param {Span} span
 * @param {Folding} folding
 * @returns {Scene}
 */
export function layOutFlame(tree, span, folding) {
  const { nodes } = tree;
  const { heads, open } = findChains(tree, folding);
  /** @type {Box[][]} */
  const rows = [];
  /** @type {Box[]} The box that shows each node. */
  const boxes = [];
  for (let i = 0; i < tree.size; i++) {
    const frame = tree.frame(i);
    if (frame && heads[i] !== i) {
      const head = boxes[heads[i]];
      if (!open.has(heads[i])) {
        head.folded.push(frame);
        boxes[i] = head;
        continue;
      }
      head.unfolded++;
    }
    /** @type {Box | undefined} */
    const parent = boxes[nodes.parent[i]];
    const row = parent ? parent.row + 1 : 0;
    boxes[i] = {
      leftNs: nodes.start_ns[i],
      rightNs: nodes.start_ns[i] + nodes.width_ns[i],
      row,
      frame,
      category: frame?.category ?? parent?.category ?? "other",
      key: nodes.key[i],
      flags: nodes.flags[i],
      match: frame ? frame.match : Boolean(nodes.flags[i] & FLAG.matchWithin),
      folded: [],
      unfolded: 0,
      describe: () => tree.describe(i),
    };
    (rows[row] ??= []).push(boxes[i]);
  }
  return { span, rows, lanes: [] };
}
