// Requests for series, and the addresses of the pages that they lead to.

import { page } from "./page.js";
import { requestBytes, requestJson, withParams } from "./request.js";

/** @import { Budget, Series, Summary } from "./trend-types.js" */
/** @import { Params } from "./types.js" */

/** @param {Params} params */
export function trendsUrl(params) {
  return withParams(`${page.base}/api/v1/trends`, params);
}

/**
 * @param {Params} params
 * @param {AbortSignal} [signal]
 * @returns {Promise<Summary>}
 */
export function requestSummary(params, signal) {
  return requestJson(trendsUrl([...params, ["summary", true]]), { signal });
}

/**
 * @param {Params} params
 * @param {AbortSignal} [signal]
 * @returns {Promise<Series[]>}
 */
export async function requestSeries(params, signal) {
  return (await requestJson(trendsUrl(params), { signal })).series;
}

/**
 * @param {Params} params
 * @param {"svg" | "markdown"} format
 * @param {AbortSignal} [signal]
 */
export async function requestText(params, format, signal) {
  const bytes = await requestBytes(trendsUrl([...params, ["format", format]]), { signal });
  return new TextDecoder().decode(bytes);
}

export const budgetsUrl = () => `${page.base}/api/v1/budgets`;

/**
 * @param {AbortSignal} [signal]
 * @returns {Promise<Budget[]>}
 */
export async function requestBudgets(signal) {
  return (await requestJson(budgetsUrl(), { signal })).items;
}

/** @param {{ base: string[], head: string[], thread?: string }} sides The ids of their traces. */
export function comparisonUrl({ base, head, thread }) {
  const threads = thread ? `&thread=${encodeURIComponent(thread)}` : "";
  return `${page.base}/compare?base=${base.join(",")}&head=${head.join(",")}${threads}`;
}
