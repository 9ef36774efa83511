// The Flame tab: the merged call tree.

import { CallTree } from "../logic/call-tree.js";
import { layOutFlame } from "../logic/flame-scene.js";
import { flameParams, timeShown } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { WINDOW_ROWS } from "./chart-pictures.js";
import { ChartView } from "./chart-view.js";
import { openFrameMenu } from "./frame-menu.js";
import { matchFinder } from "./match-finder.js";

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function createView(session) {
  /** @type {(CallTree | null)[]} The whole and the detail that were loaded last. */
  const trees = [null, null];
  /** @type {string | number | null} A selection that was too narrow to be sent unasked. */
  let missing = null;

  function params() {
    const { trace, state } = session;
    return flameParams(trace, state).concat(toParams({ top_row: state.topRow, rows: WINDOW_ROWS }));
  }

  /** @param {CallTree | null} tree */
  function hasSelection(tree) {
    const { key, method } = session.state;
    return key ? tree?.nodes.key.includes(key) : tree?.frames.some(({ id }) => id === method);
  }

  return new ChartView(session, {
    label: "Flame graph. Arrow keys move the selection; the Tree tab has the same data as a table.",
    inTimeOrder: false,
    openMenu: (picked, event) => openFrameMenu(session, picked.frame, picked, event),
    findMatch: matchFinder(session),

    key() {
      const { key, method } = session.state;
      if (!trees.some(hasSelection)) missing = key ?? method ?? missing;
      return [params(), missing];
    },

    async load(part, widthPx, signal) {
      const { key, method } = session.state;
      const extra = {
        width: widthPx,
        left_ns: part?.leftNs ?? null,
        right_ns: part?.rightNs ?? null,
        select: key,
        method,
      };
      const reply = await session.client.query("flame", params().concat(toParams(extra)), signal);
      const tree = new CallTree(reply, timeShown(reply.clock));
      trees[part ? 1 : 0] = tree;
      const span = part ?? { leftNs: 0, rightNs: Math.max(reply.total_ns, 1) };
      /** @param {number} index */
      const isCounted = (index) =>
        (session.coverage?.standingOf(tree.frame(index)) ?? "uncounted") !== "uncounted";
      const layOut = () =>
        layOutFlame(tree, span, {
          enabled: session.state.fold,
          opened: new Set(session.state.unfoldedKeys),
          separates: (child, parent) => isCounted(child) || isCounted(parent),
          selected: session.state.key,
        });
      return { span, rows: WINDOW_ROWS, deeper: reply.deeper, layOut };
    },
  });
}
