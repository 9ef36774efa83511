// The small pieces of the comparison page.

import { percentChange, signed } from "../logic/changes.js";
import { element } from "../ui/dom.js";

/** @import { Measure, Side } from "../api/answer-types.js" */
/** @import { Change } from "../logic/changes.js" */

/** @type {Side[]} */
export const SIDES = ["base", "head"];
export const SIDE_LABELS = { base: "Base", head: "Head" };

/** @type {Record<Measure, string>} */
export const MEASURE_LABELS = { calls: "Calls", self: "Self time", total: "Total time" };

/** @param {Change} change */
export function changeText(change) {
  return element(
    "span",
    { class: "change", "data-outcome": change.outcome },
    `${signed(change.head - change.base, change.format)} (${percentChange(change)})`,
  );
}

/** @param {Change} change */
export function fromTo({ base, head, format }) {
  return `${format(base)} → ${format(head)}`;
}

/** More dots than this would only cover each other. */
const MAX_DOTS = 50;

/** @param {number[]} values Gives at most MAX_DOTS of them, evenly spaced in their order. */
function thinOut(values) {
  if (values.length <= MAX_DOTS) return values;
  const sorted = [...values].sort((a, b) => a - b);
  const step = values.length / MAX_DOTS;
  return Array.from({ length: MAX_DOTS }, (_, index) => sorted[Math.floor((index + 0.5) * step)]);
}

/**
 * Each run as a dot, the base's above the head's, on an axis that includes zero.
 * @param {Pick<Change, "runs" | "format">} change
 */
export function dots({ runs: { base, head }, format }) {
  const runs = { base: thinOut(base), head: thinOut(head) };
  const all = [...runs.base, ...runs.head];
  const least = all.reduce((a, b) => Math.min(a, b), 0);
  const span = all.reduce((a, b) => Math.max(a, b), 0) - least || 1;
  const label = SIDES.map((side) => `${SIDE_LABELS[side]}: ${runs[side].map(format).join(", ")}`);
  const marks = SIDES.flatMap((side) =>
    runs[side].map((value) => {
      const dot = element("span", { class: `dot ${side}` });
      dot.style.left = `${(100 * (value - least)) / span}%`;
      return dot;
    }),
  );
  return element(
    "span",
    { class: "dots", role: "img", title: label.join("\n"), "aria-label": label.join("; ") },
    marks,
  );
}
