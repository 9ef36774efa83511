// The Timeline tab: calls in time order, a lane for each selected thread.

import { counted } from "../logic/format.js";
import { queryParams, selectedRange, selectedThreads } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { depthOf, layOutTimeline } from "../logic/timeline-scene.js";
import { WINDOW_ROWS } from "./chart-pictures.js";
import { ChartView } from "./chart-view.js";

/** @import { Thread } from "../api/types.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { Session } from "./session.js" */

/** Each lane is a request for every movement. */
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
 * A call's self time is that of its path while it runs.
 * @param {Session} session
 * @param {Picked} picked
 * @param {AbortSignal} signal
 * @returns {Promise<Picked>}
 */
async function withSelfTime({ client, trace, state }, picked, signal) {
  const { call, times } = picked;
  if (!call) return picked;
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

/** @param {Session} session */
export function createView(session) {
  /** @type {number[]} Lanes only grow while zooming, so that the ones below do not jump about. */
  let wholeDepths = [];

  return new ChartView(session, {
    label: "Timeline. Arrow keys move the selection.",
    inTimeOrder: true,
    key: () => [session.query, session.state.topRow],
    complete: (picked, signal) => withSelfTime(session, picked, signal),

    async load(part, widthPx, signal) {
      const { trace, state, client } = session;
      const { topRow } = state;
      const bounds = selectedRange(trace, state);
      const span = part ?? bounds;
      const threads = selectedThreads(trace, state);
      const rows = threads.length > 1 ? SHARED_LANE_ROWS : WINDOW_ROWS;
      const replies = await Promise.all(
        threads.slice(0, MAX_LANES).map(({ id }) => {
          const query = queryParams(trace, {
            ...state,
            threads: [String(id)],
            fromNs: span.leftNs,
            toNs: span.rightNs,
          });
          return client.query(
            "timeline",
            query.concat(toParams({ width: widthPx, top_row: topRow, rows })),
            signal,
          );
        }),
      );
      if (!part) wholeDepths = [];
      const depths = wholeDepths;
      replies.forEach(
        (reply, lane) => (depths[lane] = Math.max(depths[lane] ?? 0, depthOf(reply, topRow))),
      );
      const layOut = () =>
        layOutTimeline(replies, span, {
          bounds,
          hasWall: trace.clocks.includes("wall"),
          topRow,
          titles: laneTitles(threads),
          depths,
        });
      return { span, rows, deeper: replies.some((reply) => reply.deeper), layOut };
    },
  });
}
