// The sums of a selection without its tree: time by category, time left out, and search matches.

import { queryParams } from "../logic/selection.js";

/** @import { Session } from './session.js' */

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {string} [search] In place of the state's.
 */
export function loadTotals({ client, trace, state }, signal, search = state.search) {
  return client.query(
    "flame",
    [...queryParams(trace, { ...state, search }), ["width", 1], ["rows", 1]],
    signal,
  );
}
