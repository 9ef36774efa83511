// Lays the calls of one or several threads out in rows, a lane for each thread.

import { boxAt, readFrames } from "./scene.js";
import { lengthOf } from "./viewport.js";

/** @import { TimelineReply } from "../api/types.js" */
/** @import { Box, Frame, Picked, Scene } from "./scene.js" */
/** @import { Span } from "./viewport.js" */

/**
 * @typedef {object} TimelineLayout
 * @property {Span} bounds The selected range.
 * @property {number} topRow The depth of the first row sent.
 * @property {string[]} titles Of the lanes.
 * @property {number[]} depths The rows that each lane has room for.
 */

/** @type {Frame[]} */
const NOT_FOLDED = [];

/**
 * How many rows a reply fills.
 * @param {TimelineReply} reply
 * @param {number} topRow
 */
export function depthOf({ calls, blocks }, topRow) {
  return calls.row.concat(blocks.row).reduce((depth, row) => Math.max(depth, row - topRow + 1), 0);
}

/**
 * @param {TimelineReply[]} replies
 * @param {Span} span
 * @param {TimelineLayout} layout
 * @returns {Scene}
 */
export function layOutTimeline(replies, span, { bounds, topRow, titles, depths }) {
  /** @type {Scene} */
  const scene = { span, rows: [], lanes: [] };
  replies.forEach((reply, lane) => {
    const [row, rowCount] = [scene.rows.length, depths[lane] + 1];
    scene.lanes.push({ title: titles[lane], row, rowCount, assumedFromNs: reply.assumed_from_ns });
    for (let i = 0; i < rowCount; i++) scene.rows.push([]);
    addCalls(scene, reply, row + 1 - topRow, bounds);
    addBlocks(scene, reply, row + 1 - topRow);
  });
  for (const row of scene.rows) row.sort((a, b) => a.leftNs - b.leftNs || a.rightNs - b.rightNs);
  return scene;
}

/**
 * @param {Scene} scene
 * @param {TimelineReply} reply
 * @param {number} rowOffset
 * @param {Span} bounds
 */
function addCalls(scene, reply, rowOffset, bounds) {
  const { calls } = reply;
  const frames = readFrames(reply.frames);
  calls.row.forEach((depth, i) => {
    const frame = frames[calls.frame[i]];
    /** @type {Box} */
    const box = {
      leftNs: calls.start_ns[i],
      rightNs: calls.start_ns[i] + calls.duration_ns[i],
      row: depth + rowOffset,
      frame,
      category: frame.category,
      key: calls.key[i],
      flags: calls.flags[i],
      match: frame.match,
      folded: NOT_FOLDED,
      unfolded: 0,
      describe: () => describeCall(scene, box, frame, calls.cpu_ns?.[i] ?? null, bounds),
    };
    scene.rows[box.row].push(box);
  });
}

/**
 * @param {Scene} scene
 * @param {TimelineReply} reply
 * @param {number} rowOffset
 */
function addBlocks(scene, { blocks, category_names }, rowOffset) {
  blocks.row.forEach((depth, i) => {
    scene.rows[depth + rowOffset].push({
      leftNs: blocks.start_ns[i],
      rightNs: blocks.start_ns[i] + blocks.duration_ns[i],
      row: depth + rowOffset,
      frame: null,
      category: category_names[blocks.category[i]],
      key: 0,
      flags: 0,
      match: Boolean(blocks.match[i]),
      folded: NOT_FOLDED,
      unfolded: 0,
      describe: () => null,
    });
  });
}

/**
 * A call's self time is left out: its callees may be merged into blocks or lie outside the reply.
 * @param {Scene} scene
 * @param {Box} box
 * @param {Frame} frame
 * @param {number | null} cpuNs
 * @param {Span} bounds
 * @returns {Picked}
 */
function describeCall(scene, box, frame, cpuNs, bounds) {
  const stack = [frame];
  // The empty row of a lane's heading ends the climb.
  for (let row = box.row - 1, caller; (caller = boxAt(scene, row, box.leftNs)?.frame); row--)
    stack.push(caller);
  return {
    frame,
    stack: stack.reverse(),
    times: {
      self_wall_ns: null,
      total_wall_ns: lengthOf(box),
      self_cpu_ns: null,
      total_cpu_ns: cpuNs,
    },
    ns: Math.min(box.rightNs, bounds.rightNs) - Math.max(box.leftNs, bounds.leftNs),
    wholeNs: lengthOf(bounds),
    whole: "time range",
    calls: null,
    startNs: box.leftNs,
    flags: box.flags,
  };
}
