// Small queries for the totals of a selection.

import { Loader } from "../api/loader.js";
import { queryParams } from "../logic/selection.js";

/** @import { FlameReply } from "../api/types.js" */
/** @import { Session } from "./session.js" */

/**
 * Time by category, time left out and search matches, without the tree.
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

/**
 * @param {Session} session
 * @param {(totals: FlameReply | null) => void} show Called whenever the selection has changed. It
 *   gets null after a failure, which the view itself reports.
 */
export function subscribeToTotals(session, show) {
  const loader = new Loader();
  const load = (/** @type {AbortSignal} */ signal) => loadTotals(session, signal);
  session.subscribe(() => loader.load(session.query, load, show, () => show(null)));
}

/**
 * The methods with the most self time after filtering by these categories.
 * @param {Session} session
 * @param {string[]} categories
 * @param {number} limit
 * @param {AbortSignal} signal
 */
export async function loadHeaviest({ client, trace, state }, categories, limit, signal) {
  const query = queryParams(trace, { ...state, categories });
  const { methods } = await client.query("methods", [...query, ["limit", limit]], signal);
  return methods.filter((method) => method.self_ns > 0);
}
