// Steps through the call paths that match the search. The server finds them, so none is too light.

import { CallTree } from "../logic/call-tree.js";
import { flameParams } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { attempt } from "../ui/toast.js";

/** @import { Span } from "../logic/viewport.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{ method: string, key: number, depth: number, span: Span }} Match */

/**
 * @param {Session} session
 * @returns {(step: 1 | -1, onMatch: (match: Match) => void) => void} Finds the match after or before
 *   the selection. Each step starts from the one before, however fast the keys come.
 */
export function matchFinder(session) {
  let steps = Promise.resolve();

  /** @param {1 | -1} step */
  async function find(step) {
    const { client, trace, state } = session;
    const from = { find: step > 0 ? "next" : "previous", select: state.key, method: state.method };
    const params = flameParams(trace, state).concat(toParams({ ...from, width: 0, limit: 1 }));
    const tree = new CallTree(await client.query("flame", params), "");
    const index = tree.reply.selected ?? -1;
    const frame = tree.frame(index);
    if (!frame || session.state !== state) return null;
    const { key, depth, start_ns: startsNs, width_ns: widthsNs } = tree.nodes;
    const span = { leftNs: startsNs[index], rightNs: startsNs[index] + widthsNs[index] };
    return { method: frame.id, key: key[index], depth: depth[index], span };
  }

  return (step, onMatch) => {
    steps = steps.then(() =>
      attempt(async () => {
        const match = await find(step);
        if (match) onMatch(match);
      }),
    );
  };
}
