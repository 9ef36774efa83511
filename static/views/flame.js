// The Flame tab: the merged call tree.

import { CallTree } from "../logic/call-tree.js";
import { layOutFlame } from "../logic/flame-scene.js";
import { timeShown } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { WINDOW_ROWS } from "./chart-pictures.js";
import { ChartView } from "./chart-view.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function createView(session) {
  /** @type {Set<number>} */
  const opened = new Set();
  /** @type {(CallTree | null)[]} The whole and the detail that were loaded last. */
  const trees = [null, null];
  /** @type {number | null} A selected path that was too narrow to be sent unasked. */
  let missingKey = null;

  function params() {
    const { inverted, topRow } = session.state;
    return session.query.concat(
      toParams({ inverted: inverted || null, top_row: topRow, rows: WINDOW_ROWS }),
    );
  }

  return new ChartView(session, {
    label: "Flame graph. Arrow keys move the selection; the Tree tab has the same data as a table.",
    inTimeOrder: false,

    key() {
      const { key } = session.state;
      if (key && !trees.some((tree) => tree && tree.find(key) >= 0)) missingKey = key;
      return [params(), missingKey];
    },

    async load(part, widthPx, signal) {
      const { key, inverted } = session.state;
      const extra = {
        width: widthPx,
        left_ns: part?.leftNs ?? null,
        right_ns: part?.rightNs ?? null,
        select: inverted ? null : key,
      };
      const reply = await session.client.query("flame", params().concat(toParams(extra)), signal);
      const tree = new CallTree(reply, timeShown(reply.clock));
      trees[part ? 1 : 0] = tree;
      const span = part ?? { leftNs: 0, rightNs: Math.max(reply.total_ns, 1) };
      const layOut = () =>
        layOutFlame(tree, span, {
          enabled: session.state.fold,
          opened,
          keeps: (frame) => (session.coverage?.standingOf(frame) ?? "uncounted") !== "uncounted",
          selected: session.state.key,
        });
      return { span, rows: WINDOW_ROWS, deeper: reply.deeper, layOut };
    },

    toggleFold({ key }) {
      if (!opened.delete(key)) opened.add(key);
    },
  });
}
