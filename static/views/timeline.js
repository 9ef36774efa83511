// The Timeline tab: calls in time order, a lane for each selected thread.

import { counted } from "../logic/format.js";
import { isSystemTrace, queryParams, selectedRange, selectedThreads } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { depthOf, layOutTimeline } from "../logic/timeline-scene.js";
import { WINDOW_ROWS } from "./chart-pictures.js";
import { ChartView } from "./chart-view.js";
import { openFrameMenu } from "./frame-menu.js";

/** @import { Thread, TimelineReply } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */
/** @import { Session } from "./session.js" */

/** Every zoom or pan sends one request for each lane. */
const MAX_LANES = 12;
/** Among several lanes, one deep stack must not push the others out of sight. */
const SHARED_LANE_ROWS = 20;

/** @param {Thread[]} threads */
function laneTitles(threads) {
  const left = threads.length - MAX_LANES;
  const note =
    left > 0 ? `  ·  ${counted(left, "quieter thread")} not shown; select fewer to see them` : "";
  return threads.slice(0, MAX_LANES).map(({ name }, lane) => (lane ? name : name + note));
}

/**
 * Fetches a call's self time, which is that of its call path from its start to its end.
 * @param {Session} session
 * @param {Picked} picked
 * @param {AbortSignal} signal
 * @returns {Promise<Picked>}
 */
async function withSelfTime({ client, trace, state }, picked, signal) {
  const { call, times } = picked;
  if (!call || call.threadId === null) return picked;
  const during = { threads: [String(call.threadId)], fromNs: call.leftNs, toNs: call.rightNs };
  const query = queryParams(trace, {
    ...state,
    ...during,
    clock: null,
    hideAssumed: false,
    search: "",
  });
  const oneNode = toParams({ select: call.key, top_row: call.depth, rows: 1, width: 1 });
  const { nodes } = await client.query("flame", query.concat(oneNode), signal);
  const index = nodes.key.indexOf(call.key);
  /** @param {number[] | null} column A path with only hidden time is not in the reply. */
  const self = (column) => column && (column[index] ?? 0);
  return {
    ...picked,
    times: {
      ...times,
      self_wall_ns: self(nodes.self_wall_ns),
      self_cpu_ns: self(nodes.self_cpu_ns),
    },
  };
}

/**
 * A reply for each thread's lane, then one for the asynchronous sections of a system trace.
 * @param {Session} session
 * @param {Thread[]} threads
 * @param {Span} span
 * @param {{ width: number, rows: number }} size
 * @param {AbortSignal} signal
 * @returns {Promise<TimelineReply[]>}
 */
function loadLanes({ trace, state, client }, threads, span, size, signal) {
  /** @param {string[]} threads */
  const params = (threads) =>
    queryParams(trace, { ...state, threads, fromNs: span.leftNs, toNs: span.rightNs }).concat(
      toParams({ ...size, top_row: state.topRow }),
    );
  const lanes = threads
    .slice(0, MAX_LANES)
    .map(({ id }) => client.query("timeline", params([String(id)]), signal));
  if (isSystemTrace(trace) && lanes.length && !state.topRow)
    lanes.push(client.timelinePart("asynchronous", params([]), signal));
  return Promise.all(lanes);
}

/** @param {TimelineReply} reply */
function asynchronousTitle({ deeper }) {
  return `Asynchronous sections${deeper ? "  ·  more overlap here than are shown" : ""}`;
}

/** @param {Session} session */
export function createView(session) {
  /** @type {number[]} Lanes only grow while zooming, so that the ones below do not jump about. */
  let wholeDepths = [];

  return new ChartView(session, {
    label: "Timeline. Arrow keys move the selection.",
    inTimeOrder: true,
    openMenu: (picked, event) => openFrameMenu(session, picked.frame, picked, event),
    key: () => [session.query, session.state.topRow],
    complete: (picked, signal) => withSelfTime(session, picked, signal),

    async load(part, widthPx, signal) {
      const { trace, state } = session;
      const { topRow } = state;
      const bounds = selectedRange(trace, state);
      const span = part ?? bounds;
      const threads = selectedThreads(trace, state);
      const rows = threads.length > 1 ? SHARED_LANE_ROWS : WINDOW_ROWS;
      const replies = await loadLanes(session, threads, span, { width: widthPx, rows }, signal);
      if (!part) wholeDepths = [];
      const depths = wholeDepths;
      replies.forEach(
        (reply, lane) => (depths[lane] = Math.max(depths[lane] ?? 0, depthOf(reply, topRow))),
      );
      const titles = laneTitles(threads);
      const deeper = replies.slice(0, titles.length).some((reply) => reply.deeper);
      if (depths[titles.length]) titles.push(asynchronousTitle(replies[titles.length]));
      const layOut = () =>
        layOutTimeline(replies.slice(0, titles.length), span, {
          bounds,
          hasWall: trace.clocks.includes("wall"),
          topRow,
          titles,
          depths,
        });
      return { span, rows, deeper, layOut };
    },
  });
}
