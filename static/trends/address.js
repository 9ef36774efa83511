// The URL of the trend pages. It holds the API's parameters, the builds chosen on a chart, and
// how far the list of steps is opened.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { navigate } from "../ui/history.js";

/** @import { Params } from "../api/types.js" */

/** @typedef {Record<string, string | string[] | null>} Change Null takes a parameter away. */

/** The API takes these filters as `label=NAME=VALUE`, where an empty value means "without". */
export const LABEL_FILTERS = ["project", "branch", "device"];
/** These choose among series, so they say nothing once `series` has named one. */
const LIST_FILTERS = ["label", "benchmark", "metric", "q", "stopped"];
const VIEW_FILTERS = ["method", "since", "until"];

/** @param {string[]} names */
export function paramsNamed(...names) {
  return [...new URLSearchParams(location.search)].filter(([name]) => names.includes(name));
}

/** @param {string} name Of a parameter, or of one of LABEL_FILTERS. */
export function chosen(name) {
  const params = new URLSearchParams(location.search);
  if (!LABEL_FILTERS.includes(name)) return params.get(name);
  const label = params.getAll("label").find((text) => text.startsWith(`${name}=`));
  return label?.slice(name.length + 1) ?? null;
}

/**
 * The parameters for the API that give what the page shows.
 * @returns {Params}
 */
export function shownParams() {
  return paramsNamed(...(chosen("series") ? ["series"] : LIST_FILTERS), ...VIEW_FILTERS);
}

/**
 * The address of /trends after a change.
 * @param {Change} change Its `label` replaces all labels.
 */
export function addressWith(change) {
  /** @type {Params} */
  let params = [...new URLSearchParams(location.search)].filter(([name]) => name !== "signature");
  for (const [name, value] of Object.entries(change)) {
    const [key, prefix] = LABEL_FILTERS.includes(name) ? ["label", `${name}=`] : [name, ""];
    params = params.filter(([each, text]) => each !== key || !String(text).startsWith(prefix));
    for (const each of [value ?? []].flat()) params.push([key, prefix + each]);
  }
  return withParams(`${page.base}/trends`, params);
}

/**
 * @param {Change} change
 * @param {string} [gesture] As for `navigate`.
 */
export function choose(change, gesture) {
  navigate(addressWith(change), gesture);
}

/**
 * The attributes of a link that changes the page without loading it again.
 * @param {Change} change
 */
export function linkTo(change) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(change);
  }
  return { href: addressWith(change), onclick };
}
