// One method's change between two builds, in the same form for times and for call counts.

import { formatCount, formatDuration } from "./format.js";

/** @import { Changes, Measure, Outcome } from "../api/answer-types.js" */

/**
 * @typedef {object} Change
 * @property {Outcome} outcome
 * @property {number} base The median.
 * @property {number} head
 * @property {[number, number] | null} interval
 * @property {{ base: number[], head: number[] }} runs
 * @property {(value: number) => string} format
 */

/**
 * @param {Changes} changes
 * @param {Measure} measure One that they have.
 * @returns {Change}
 */
export function changeOf(changes, measure) {
  if (measure === "calls" && changes.calls) {
    const { outcome, base, head, base_runs, head_runs } = changes.calls;
    const runs = { base: base_runs, head: head_runs };
    return { outcome, base, head, interval: null, runs, format: formatCount };
  }
  const time = (measure === "self" && changes.self) || changes.total;
  return {
    outcome: time.outcome,
    base: time.base_ns,
    head: time.head_ns,
    interval: time.low_ns === null || time.high_ns === null ? null : [time.low_ns, time.high_ns],
    runs: { base: time.base_runs_ns, head: time.head_runs_ns },
    format: formatDuration,
  };
}

/**
 * @param {number} value
 * @param {(value: number) => string} format
 */
export function signed(value, format) {
  return `${value > 0 ? "+" : value < 0 ? "−" : ""}${format(Math.abs(value))}`;
}

/** @param {{ base: number, head: number }} medians */
export function percentChange({ base, head }) {
  if (base === head) return "0%";
  if (!base) return "new";
  return signed(
    (100 * (head - base)) / base,
    (percent) => `${percent.toFixed(percent < 99.95 ? 1 : 0)}%`,
  );
}
