// Small queries that sum a selection up.

import { queryParams } from "../logic/selection.js";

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
 * The methods with the most self time once only some categories are kept.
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
