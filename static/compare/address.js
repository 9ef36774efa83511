// What is chosen on the comparison page, which its URL holds.

import { withParams } from "../api/request.js";
import { changeState, parseState, stateParams } from "../logic/state.js";
import { navigate, refresh } from "../ui/history.js";

/** @import { Params } from "../api/types.js" */
/** @import { State } from "../logic/state.js" */
/** @import { ViewSession } from "../views/session.js" */

/** The flame graph's selection and view, as the viewer names them. */
export const CHART_PARAMS = ["method", "select", "unfold", "zoom", "top_row"];

export const urlParams = () => new URLSearchParams(location.search);

/**
 * @param {Params} params
 * @param {string} [gesture] As for `navigate`.
 */
export function go(params, gesture) {
  navigate(withParams(location.pathname, params), gesture);
}

/**
 * @param {Record<string, string | null | undefined>} change Null takes a parameter away.
 * @param {string} [gesture]
 */
export function choose(change, gesture) {
  const params = urlParams();
  for (const [name, value] of Object.entries(change)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  go([...params], gesture);
}

/**
 * For a change after which the flame graph has other widths.
 * @param {Record<string, string | null>} change
 */
export function chooseWidths(change) {
  choose({ ...change, zoom: null, top_row: null });
}

/** @type {ViewSession} */
export const chartSession = {
  get state() {
    return parseState(withParams("", [...urlParams()].filter(([name]) => CHART_PARAMS.includes(name))));
  },
  embedded: false,
  refresh,
  update: (change, gesture) => choose(chartParams(change), gesture),
};

/** @param {Partial<State>} change */
export function chartParams(change) {
  const values = new Map(stateParams(changeState(chartSession.state, change)));
  return Object.fromEntries(CHART_PARAMS.map((name) => [name, values.get(name)?.toString()]));
}

export function tableView() {
  const [sort, sortBy, search] = ["sort", "sort_by", "search"].map((name) => urlParams().get(name) ?? "");
  return { sort, sortBy, search };
}
