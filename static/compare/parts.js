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

/**
 * @template {string} T
 * @param {string} label
 * @param {[T, string][]} choices Each value with its text.
 * @param {T} chosen
 * @param {(value: T) => void} onChoice
 */
export function segmented(label, choices, chosen, onChoice) {
  const buttons = choices.map(([value, text]) =>
    element(
      "button",
      {
        "aria-pressed": value === chosen,
        "data-focus": `${label} ${value}`,
        onclick: () => onChoice(value),
      },
      text,
    ),
  );
  return element("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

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

/**
 * Each run as a dot, the base's above the head's, on an axis from zero.
 * @param {Change} change
 */
export function dots({ runs, format }) {
  const most = Math.max(...runs.base, ...runs.head, 1);
  const label = SIDES.map((side) => `${SIDE_LABELS[side]}: ${runs[side].map(format).join(", ")}`);
  const marks = SIDES.flatMap((side) =>
    runs[side].map((value) => {
      const dot = element("span", { class: `dot ${side}` });
      dot.style.left = `${(100 * value) / most}%`;
      return dot;
    }),
  );
  return element(
    "span",
    { class: "dots", role: "img", title: label.join("\n"), "aria-label": label.join("; ") },
    marks,
  );
}
