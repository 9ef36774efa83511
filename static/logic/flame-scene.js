// Lays a call tree out in rows, folding runs of framework frames into one.

import { FLAG } from "./scene.js";

/** @import { CallTree } from "./call-tree.js" */
/** @import { Box, Frame, Scene } from "./scene.js" */
/** @import { Span } from "./viewport.js" */

/**
 * @typedef {object} Folding
 * @property {boolean} enabled
 * @property {ReadonlySet<number>} opened The keys of the first frames of the runs that the user opened.
 * @property {number | null} selected A run that hides this key, or a match, is open too.
 * @property {(frame: Frame | null) => boolean} [keeps] The frames that keep a row to themselves.
 */

/**
 * For each node, the first node of its run; and the runs that are open.
 * @param {CallTree} tree
 * @param {Folding} folding
 */
function findRuns(tree, { enabled, opened, selected, keeps }) {
  const { parent, flags, key } = tree.nodes;
  const heads = new Int32Array(tree.size);
  /** @type {Set<number>} */
  const open = new Set();
  for (let i = 0; i < tree.size; i++) {
    const frame = tree.frame(i);
    const foldable = enabled && frame && parent[i] >= 0 && flags[i] & FLAG.foldable;
    const folds = foldable && !keeps?.(frame) && !keeps?.(tree.frame(parent[i]));
    heads[i] = folds ? heads[parent[i]] : i;
    if (folds && (frame.match || key[i] === selected || opened.has(key[heads[i]])))
      open.add(heads[i]);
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
  const { heads, open } = findRuns(tree, folding);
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
