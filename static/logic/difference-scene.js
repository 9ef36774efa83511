// Lays out the call paths of two builds as one flame graph, coloured by what has changed.

import { signed } from "./changes.js";
import { formatDuration } from "./format.js";
import { readFrame } from "./scene.js";

/** @import { ComparedPath, Comparison, Side } from "../api/answer-types.js" */
/** @import { Box, Scene, Tint } from "./scene.js" */

const FRAMEWORK = ["android", "androidx", "java", "kotlin"];

/** With too few runs for a test, a change gets a faint colour from this share of all the time. */
const UNTESTED_SHARE = 0.005;

/**
 * A path takes its method's colour only if it has changed that way itself, and past the floors.
 * @param {ComparedPath} path
 * @param {Pick<Comparison, "gate" | "runs_needed" | "total">} comparison
 * @returns {Tint}
 */
export function tintOf({ base_ns, head_ns, outcome }, { gate, runs_needed, total }) {
  const [sizeNs, isSlower] = [Math.abs(head_ns - base_ns), head_ns > base_ns];
  const relativeNs = (Math.min(base_ns, head_ns) * gate.min_time_percent) / 100;
  if (!sizeNs || sizeNs < Math.max(gate.min_time_ns, relativeNs)) return "same";
  if (outcome === (isSlower ? "regressed" : "improved")) return isSlower ? "slower" : "faster";
  if (runs_needed === null || sizeNs < total.base_ns * UNTESTED_SHARE) return "same";
  return isSlower ? "maybe-slower" : "maybe-faster";
}

/**
 * @param {ComparedPath} path
 * @param {Tint} tint
 * @returns {Pick<Box, "frame" | "caption">}
 */
function labelOf(path, tint) {
  const frame = readFrame(path, false);
  const change = signed(path.head_ns - path.base_ns, formatDuration);
  if (tint === "same") return { frame, caption: path.head_ns === path.base_ns ? "" : change };
  // The number leads, so that a colour never stands without it.
  const { short, shortest } = frame.parts;
  const parts = { prefix: "", short: `${change}  ${short}`, shortest: `${change}  ${shortest}` };
  return { frame: { ...frame, parts: { ...parts, keptLength: change.length } }, caption: "" };
}

/**
 * Each box's `key` is the index of its path.
 * @param {Comparison} comparison
 * @param {object} view
 * @param {Side} view.side Whose times give the widths.
 * @param {string | null} view.method The id of the method to mark.
 * @param {ReadonlySet<number>} view.opened The keys of the runs of frames that are not folded.
 * @returns {Scene}
 */
export function layOutDifference(comparison, { side, method, opened }) {
  const paths = comparison.flame;
  /** @param {number} index */
  const widthOf = (index) => paths[index][`${side}_ns`];
  /** @type {Map<number, number[]>} */
  const children = new Map([-1, ...paths.keys()].map((index) => [index, []]));
  paths.forEach(({ parent }, index) => widthOf(index) && children.get(parent)?.push(index));

  /** @type {Box[][]} */
  const rows = [];
  /** @type {{ index: number, leftNs: number, above: Box | null, head: Box | null }[]} */
  const waiting = [];
  /** @type {(parent: number, leftNs: number, above: Box | null, head: Box | null) => number} */
  const queue = (parent, leftNs, above, head) => {
    const below = (children.get(parent) ?? []).sort((a, b) => widthOf(b) - widthOf(a));
    const entries = below.map((index) => {
      const entry = { index, leftNs, above, head: below.length === 1 ? head : null };
      leftNs += widthOf(index);
      return entry;
    });
    waiting.push(...entries.reverse());
    return leftNs;
  };

  const rightNs = queue(-1, 0, null, null);
  for (let next; (next = waiting.pop());) {
    const { index, leftNs, above } = next;
    const path = paths[index];
    const tint = tintOf(path, comparison);
    const frame = readFrame(path, false);
    const isPlain = FRAMEWORK.includes(path.category) && frame.id !== method;
    const head = isPlain && next.head?.tint === tint ? next.head : null;
    if (head && !opened.has(head.key)) {
      head.folded.push(frame);
      queue(index, leftNs, head, head);
      continue;
    }
    if (head) head.unfolded++;
    /** @type {Box} */
    const box = {
      ...labelOf(path, tint),
      leftNs,
      rightNs: leftNs + widthOf(index),
      row: above ? above.row + 1 : 0,
      category: "other",
      tint,
      key: index,
      flags: 0,
      match: frame.id === method,
      folded: [],
      unfolded: 0,
      describe: () => null,
    };
    (rows[box.row] ??= []).push(box);
    queue(index, leftNs, box, head ?? (isPlain ? box : null));
  }
  return { span: { leftNs: 0, rightNs: Math.max(rightNs, 1) }, rows, lanes: [] };
}
