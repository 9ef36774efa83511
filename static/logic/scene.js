// Boxes in rows along a time axis: what both charts draw, and how the pointer and keys find them.

import { counted } from "./format.js";
import { methodId, splitName } from "./names.js";
import { worded } from "./words.js";

/** @import { ClockTimes, Frames, Method } from "../api/types.js" */
/** @import { NameParts } from "./names.js" */
/** @import { ThreadState } from "./thread-states.js" */
/** @import { Span } from "./viewport.js" */

export const FLAG = { beganBefore: 1, stillRunning: 2, assumed: 4, foldable: 8, matchWithin: 16 };

/** @type {Record<string, Direction>} */
export const DIRECTIONS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

/** @typedef {"slower" | "faster" | "maybe-slower" | "maybe-faster" | "same"} Tint */
/** @typedef {"up" | "down" | "left" | "right"} Direction */
/** @typedef {Method & { id: string, parts: NameParts, match: boolean }} Frame */

/**
 * @typedef {object} Box
 * @property {number} leftNs
 * @property {number} rightNs
 * @property {number} row
 * @property {Frame | null} frame Null for a block of calls that are too narrow to show, and for a state.
 * @property {{ name: ThreadState, isMerged: boolean }} [state] Only in a thread's band of states.
 * @property {string} category
 * @property {Tint} [tint] In a comparison, in place of the category's colour.
 * @property {{ ns: [number, number], calls: [number, number] | null }} [sides] In a comparison, the
 *   base's and the head's numbers.
 * @property {string} [caption] In place of the duration.
 * @property {number} key
 * @property {number} flags
 * @property {boolean} match
 * @property {Frame[]} folded The frames below this one that share its row.
 * @property {number} unfolded How many frames below it could share its row, but were opened.
 * @property {() => Picked | null} describe Null for a block.
 */

/**
 * A thread's rows in the timeline. With several lanes or a band of states, the first is its heading,
 * and the band lies along the bottom of that row.
 * @typedef {{ title: string, row: number, rowCount: number, assumedFromNs: number | null, hasBand?: boolean }} Lane
 */

/**
 * @typedef {object} Scene
 * @property {Span} span What it covers.
 * @property {Box[][]} rows Each in time order, without overlaps.
 * @property {Lane[]} lanes
 */

/**
 * An asynchronous section has no thread.
 * @typedef {Span & { threadId: number | null, depth: number, key: number }} Call
 */

/**
 * A call path, or one call in the timeline, with its numbers.
 * @typedef {object} Picked
 * @property {Frame} frame
 * @property {Frame[]} stack From the first row down to `frame`.
 * @property {ClockTimes} times
 * @property {number} ns Its width.
 * @property {number} wholeNs What `ns` is a percentage of.
 * @property {string} whole The same in words.
 * @property {number | null} calls
 * @property {Call | null} call Null for a path.
 * @property {number} flags
 */

/** @param {Picked | null} picked */
export function isAsynchronous(picked) {
  return picked?.call?.threadId === null;
}

/**
 * @param {Method} method
 * @param {boolean} match
 * @returns {Frame}
 */
export function readFrame({ name, signature, category }, match) {
  return {
    name,
    signature,
    category,
    id: methodId({ name, signature }),
    parts: splitName(name),
    match,
  };
}

/** @param {Frames} frames */
export function readFrames({ name: names, signature, category, match }) {
  return names.map((name, i) =>
    readFrame({ name, signature: signature[i], category: category[i] }, match[i] === 1),
  );
}

/**
 * Stands in a stack for the frames above a window over the depth.
 * @param {number} count
 */
export function omittedFrames(count) {
  const name = `… ${counted(count, worded("more frame", "more section"))}`;
  return count ? [readFrame({ name, signature: "", category: "idle" }, false)] : [];
}

/**
 * The index of the first box that ends after `ns`.
 * @param {Box[]} row
 * @param {number} ns
 */
export function firstEndingAfter(row, ns) {
  let low = 0;
  let high = row.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (row[middle].rightNs <= ns) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Scene} scene
 * @param {number} rowIndex
 * @param {number} ns
 * @param {number} [slackNs] How far beside a box still counts, so that the thinnest can be hit.
 * @returns {Box | null}
 */
export function boxAt(scene, rowIndex, ns, slackNs = 0) {
  const row = scene.rows[rowIndex] ?? [];
  const index = firstEndingAfter(row, ns);
  const [before, after] = [row[index - 1], row[index]];
  if (after && after.leftNs <= ns + slackNs) return after;
  return before && before.rightNs > ns - slackNs ? before : null;
}

/**
 * The caller, the widest callee, or the next frame in the row.
 * @param {Scene} scene
 * @param {Box} box
 * @param {Direction} direction
 * @returns {Box | null}
 */
export function neighbour(scene, box, direction) {
  if (direction === "up") return boxAt(scene, box.row - 1, (box.leftNs + box.rightNs) / 2);
  const row = (scene.rows[box.row + (direction === "down" ? 1 : 0)] ?? []).filter(
    (each) => each.frame,
  );
  if (direction !== "down") return row[row.indexOf(box) + (direction === "left" ? -1 : 1)] ?? null;
  const callees = row.filter((each) => each.leftNs >= box.leftNs && each.leftNs < box.rightNs);
  return callees.sort((a, b) => b.rightNs - b.leftNs - (a.rightNs - a.leftNs))[0] ?? null;
}

/**
 * The match after or before `from`, going left to right and then down, and wrapping around.
 * @param {Box[]} boxes
 * @param {Pick<Box, "leftNs" | "row"> | null} from
 * @param {1 | -1} step
 * @returns {Box | null}
 */
export function nextMatch(boxes, from, step) {
  /** @type {(a: Pick<Box, "leftNs" | "row">, b: Pick<Box, "leftNs" | "row">) => number} */
  const order = (a, b) => step * (a.leftNs - b.leftNs || a.row - b.row);
  const matches = boxes.filter((box) => box.match).sort(order);
  return matches.find((box) => from && order(box, from) > 0) ?? matches[0] ?? null;
}

/**
 * What a frame's flags mean, in words.
 * @param {number} flags
 */
export function flagNotes(flags) {
  return [
    flags & FLAG.beganBefore ? "Began before the recording." : "",
    flags & FLAG.stillRunning ? "Still running when the recording ended." : "",
    flags & FLAG.assumed ? "Includes assumed time, after the thread’s last record." : "",
  ].filter(Boolean);
}
