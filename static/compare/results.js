// A comparison of benchmark results: the verdict, the traces that explain it, and each metric.

import { page } from "../api/page.js";
import { shortBenchmark } from "../logic/trends.js";
import { element } from "../ui/dom.js";
import { filterLine } from "./choice.js";
import { MetricTable } from "./metric-table.js";
import { SIDES, SIDE_LABELS } from "./parts.js";
import { causeList, verdictCard, warningNotice, withCode } from "./verdict.js";

/** @import { Cause, Side } from "../api/answer-types.js" */
/** @import { MetricActions } from "./metric-table.js" */

/**
 * @typedef {object} MetricChange
 * @property {string} benchmark
 * @property {string | null} device
 * @property {string} name
 * @property {string | null} unit
 * @property {string} outcome
 * @property {number | null} base
 * @property {number | null} head
 * @property {number | null} change
 * @property {number | null} change_percent
 * @property {number | null} low
 * @property {number | null} high
 * @property {number[]} base_runs
 * @property {number[]} head_runs
 */
/**
 * @typedef {object} Explanation
 * @property {string} benchmark
 * @property {string | null} device
 * @property {string | null} source Null if the traces could not be compared.
 * @property {string} summary
 * @property {Cause[]} causes
 * @property {Cause[]} largest_changes
 * @property {string} query
 */
/**
 * @typedef {Record<Side, { id: string, name: string, device: string | null, left_out: boolean }[]> & {
 *   source: "results",
 *   verdict: "regressed" | "no regression" | "inconclusive",
 *   reason: string,
 *   scope: string,
 *   warnings: { message: string }[],
 *   explanations: Explanation[],
 *   metric_count: number,
 *   metrics: MetricChange[],
 * }} ResultsComparison
 */

/**
 * @param {Explanation} explanation
 * @param {boolean} namesDevice
 */
function explanationItem({ benchmark, device, source, summary, query, ...lists }, namesDevice) {
  const url = `${page.base}/compare?${query}`;
  const link = source && !page.isOffline && element("a", { href: url }, "Flame graph");
  /** @param {string} method */
  const onPick = (method) => location.assign(`${url}&method=${encodeURIComponent(method)}`);
  return element(
    "div",
    { class: "explanation" },
    element("h3", { title: benchmark }, shortBenchmark(benchmark), namesDevice && ` on ${device}`),
    element("p", {}, withCode(summary), " ", link),
    causeList("Causes", lists.causes.length ? lists.causes : lists.largest_changes, page.isOffline ? null : onPick),
  );
}

/** @param {ResultsComparison} comparison */
function filesSection(comparison) {
  const rows = SIDES.flatMap((side) => [
    element("dt", {}, element("span", { class: `dot ${side}` }), SIDE_LABELS[side]),
    element(
      "dd",
      {},
      filterLine(side),
      comparison[side].map(({ name, device, left_out }) =>
        element(
          "div",
          {},
          name,
          device && element("span", { class: "muted" }, ` on ${device}`),
          left_out && element("span", { class: "muted" }, " (left out)"),
        ),
      ),
    ),
  ]);
  return element(
    "section",
    { class: "card runs result-files", "aria-label": "Results" },
    element("dl", {}, rows),
    element("p", { class: "muted" }, comparison.scope),
  );
}

/**
 * The content of the page, and the table in it.
 * @param {ResultsComparison} comparison
 * @param {MetricActions} actions
 */
export function resultsSections(comparison, actions) {
  const devices = new Set(SIDES.flatMap((side) => comparison[side].map(({ device }) => device)));
  const explanations = comparison.explanations.map((each) => explanationItem(each, devices.size > 1));
  const table = new MetricTable(comparison, devices.size > 1, actions);
  const sections = [
    element("div", { class: "overview" }, verdictCard(comparison, explanations), filesSection(comparison)),
    ...comparison.warnings.map(({ message }) => warningNotice(withCode(message))),
    table.element,
  ];
  return { sections, table };
}
