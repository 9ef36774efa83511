// The Timeline tab: calls in time order, a lane for each selected thread.

import { counted } from "../logic/format.js";
import { queryParams, selectedRange, selectedThreads } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { depthOf, layOutTimeline } from "../logic/timeline-scene.js";
import { WINDOW_ROWS } from "./chart-controls.js";
import { ChartView } from "./chart-view.js";

/** @import { Thread } from "../api/types.js" */
/** @import { Session } from "./session.js" */

/** Each lane is a request for every movement. */
const MAX_LANES = 12;

/** @param {Thread[]} threads */
function laneTitles(threads) {
  const left = threads.length - MAX_LANES;
  const note =
    left > 0 ? `  ·  ${counted(left, "quieter thread")} not shown; select fewer to see them` : "";
  return threads.slice(0, MAX_LANES).map(({ name }, lane) => (lane ? name : name + note));
}

/** @param {Session} session */
export function timelineView(session) {
  /** @type {number[]} Lanes only grow while zooming, so that the ones below do not jump about. */
  let wholeDepths = [];

  return new ChartView(session, {
    label: "Timeline. Arrow keys move the selection.",
    inTimeOrder: true,
    key: () => [session.query, session.state.topRow],

    async load(part, widthPx, signal) {
      const { trace, state, client } = session;
      const { topRow } = state;
      const bounds = selectedRange(trace, state);
      const span = part ?? bounds;
      const threads = selectedThreads(trace, state);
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
            query.concat(toParams({ width: widthPx, top_row: topRow, rows: WINDOW_ROWS })),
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
        layOutTimeline(replies, span, { bounds, topRow, titles: laneTitles(threads), depths });
      return { span, deeper: replies.some((reply) => reply.deeper), layOut };
    },
  });
}
