// Lays the calls of one or several threads out in rows, a lane for each thread.

import { boxAt, omittedFrames, readFrames } from "./scene.js";
import { STATE_NAMES } from "./thread-states.js";
import { lengthOf } from "./viewport.js";

/** @import { TimelineReply } from "../api/types.js" */
/** @import { Box, Frame, Lane, Picked, Scene } from "./scene.js" */
/** @import { Span } from "./viewport.js" */

/**
 * @typedef {object} TimelineLayout
 * @property {Span} bounds The selected range.
 * @property {boolean} hasWall Without a wall clock, the axis is CPU time.
 * @property {number} topRow The depth of the first row sent.
 * @property {string[]} titles Of the lanes.
 * @property {number[]} depths The number of rows in each lane.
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
export function layOutTimeline(replies, span, layout) {
  const { topRow, titles, depths } = layout;
  /** @type {Scene} */
  const scene = { span, rows: [], lanes: [] };
  const headingRows = replies.length > 1 || replies[0]?.states ? 1 : 0;
  replies.forEach((reply, lane) => {
    const [row, rowCount] = [scene.rows.length, depths[lane] + headingRows];
    scene.lanes.push({ title: titles[lane], row, rowCount, assumedFromNs: reply.assumed_from_ns });
    for (let i = 0; i < rowCount; i++) scene.rows.push([]);
    if (reply.states) addBand(scene, reply.states, scene.lanes[lane]);
    addCalls(scene, reply, row + headingRows - topRow, layout);
    addBlocks(scene, reply, row + headingRows - topRow);
  });
  for (const row of scene.rows) row.sort((a, b) => a.leftNs - b.leftNs || a.rightNs - b.rightNs);
  return scene;
}

/**
 * @param {Scene} scene
 * @param {TimelineReply} reply
 * @param {number} rowOffset
 * @param {TimelineLayout} layout
 */
function addCalls(scene, reply, rowOffset, layout) {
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
      describe: () => ({
        frame,
        stack:
          reply.thread === null ? [] : omittedFrames(layout.topRow).concat(stackOf(scene, box)),
        ...callNumbers(reply, i, layout),
      }),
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
    const box = addNamelessBox(scene, depth + rowOffset, blocks.start_ns[i], blocks.duration_ns[i]);
    box.category = category_names[blocks.category[i]];
    box.match = Boolean(blocks.match[i]);
  });
}

/**
 * @param {Scene} scene
 * @param {NonNullable<TimelineReply["states"]>} states
 * @param {Lane} lane
 */
function addBand(scene, { start_ns, duration_ns, state, merged }, lane) {
  lane.hasBand = true;
  start_ns.forEach((leftNs, i) => {
    const box = addNamelessBox(scene, lane.row, leftNs, duration_ns[i]);
    box.state = { name: STATE_NAMES[state[i]], isMerged: Boolean(merged[i]) };
  });
}

/**
 * @param {Scene} scene
 * @param {number} row
 * @param {number} leftNs
 * @param {number} durationNs
 */
function addNamelessBox(scene, row, leftNs, durationNs) {
  /** @type {Box} */
  const box = {
    leftNs,
    rightNs: leftNs + durationNs,
    row,
    frame: null,
    category: "",
    key: 0,
    flags: 0,
    match: false,
    folded: NOT_FOLDED,
    unfolded: 0,
    describe: () => null,
  };
  scene.rows[row].push(box);
  return box;
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function stackOf(scene, { row, leftNs }) {
  const stack = [];
  // The walk up the stack stops at the lane's heading, which has no frames.
  for (let frame; (frame = boxAt(scene, row, leftNs)?.frame); row--) stack.push(frame);
  return stack.reverse();
}

/**
 * The result has no self time, since callees may be merged into blocks, hidden, or outside the reply.
 * @param {TimelineReply} reply
 * @param {number} index
 * @param {TimelineLayout} layout
 * @returns {Omit<Picked, "frame" | "stack">}
 */
function callNumbers({ calls, thread }, index, { bounds, hasWall }) {
  const [leftNs, durationNs] = [calls.start_ns[index], calls.duration_ns[index]];
  const rightNs = leftNs + durationNs;
  return {
    times: {
      self_wall_ns: null,
      total_wall_ns: hasWall ? durationNs : null,
      self_cpu_ns: null,
      total_cpu_ns: hasWall ? (calls.cpu_ns?.[index] ?? null) : durationNs,
    },
    ns: Math.min(rightNs, bounds.rightNs) - Math.max(leftNs, bounds.leftNs),
    wholeNs: lengthOf(bounds),
    whole: "time range",
    calls: null,
    call: { leftNs, rightNs, threadId: thread, depth: calls.row[index], key: calls.key[index] },
    flags: calls.flags[index],
  };
}
