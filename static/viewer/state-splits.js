// Loads, for the details pane, how the selection's time splits into the scheduler's states.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { hasThreadStates, queryParams } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { element, fill } from "../ui/dom.js";
import { stackIsInverted } from "../views/frame-menu.js";
import { stateSplit } from "../views/states.js";

/** @import { Params } from "../api/types.js" */
/** @import { Session } from "../views/session.js" */

/**
 * An element that keeps itself up to date.
 * @param {Session} session
 * @param {() => Params | null} subject The query for what to split; null for nothing.
 */
function liveSplit(session, subject) {
  const place = element("div");
  const loader = new Loader();
  function update() {
    const params = subject();
    if (!params) {
      loader.cancel();
      return fill(place);
    }
    // The old numbers go at once, since they would stand under the new selection's name.
    const request = (/** @type {AbortSignal} */ signal) => {
      fill(place);
      return session.client.timelinePart("states", params, signal);
    };
    loader.load(params, request, (times) => fill(place, stateSplit(times)));
  }
  // Between two samples, a stack is only a guess, so its states would be too.
  if (hasThreadStates(session.trace) && session.trace.mode !== "sampled" && !page.isOffline) {
    session.subscribe(update);
    session.subscribeToPicked(update);
  }
  return place;
}

/**
 * The split of the picked call or path.
 * @param {Session} session
 */
export function pickedSplit(session) {
  return liveSplit(session, () => {
    const { picked, trace, state, query } = session;
    if (picked?.call?.threadId) {
      const { threadId, leftNs, rightNs } = picked.call;
      const during = { threads: [String(threadId)], range: null, fromNs: leftNs, toNs: rightNs };
      return leftNs < rightNs ? queryParams(trace, { ...state, ...during }) : null;
    }
    // A bottom-up path is no stack that the thread ever had.
    const isPath = picked && !picked.call && state.key && !stackIsInverted(session);
    return isPath ? query.concat(toParams({ select: state.key })) : null;
  });
}

/**
 * The split of the selected method, on all of its paths.
 * @param {Session} session
 */
export function methodSplit(session) {
  return liveSplit(session, () => {
    const { method } = session.state;
    return method ? session.query.concat(toParams({ method })) : null;
  });
}
