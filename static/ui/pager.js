// The controls under a list that is shown a page at a time, newest first.

import { formatCount } from "../logic/format.js";
import { clamp } from "../logic/viewport.js";
import { element } from "./dom.js";

/** @typedef {{ offset: number, limit: number, total: number }} Paging */

/**
 * The offset, or that of the last page if the list has become too short for it.
 * @param {Paging} paging
 */
export function offsetWithin({ offset, limit, total }) {
  return offset < total ? offset : Math.max(0, Math.ceil(total / limit) - 1) * limit;
}

/**
 * Nothing for a list that is shown whole.
 * @param {Paging} paging
 * @param {(offset: number) => void} go
 */
export function pager({ offset, limit, total }, go) {
  if (!offset && total <= limit) return [];
  const end = Math.min(offset + limit, total);
  const pageCount = Math.ceil(total / limit);
  /** @type {HTMLInputElement} */
  const number = element("input", {
    type: "number",
    min: 1,
    max: pageCount,
    value: Math.ceil(offset / limit) + 1,
    "data-focus": "page",
    onchange: () => go((clamp(Math.round(number.valueAsNumber) || 1, 1, pageCount) - 1) * limit),
  });
  /** @type {(text: string, to: number, disabled: boolean) => HTMLElement} */
  const button = (text, to, disabled) =>
    element("button", { disabled, "data-focus": text, onclick: () => go(to) }, text);
  const shown = `${formatCount(offset + 1)}–${formatCount(end)} of ${formatCount(total)}`;
  return [
    element("span", { class: "muted" }, shown),
    pageCount > 2 && element("label", { class: "row muted" }, "Page", number),
    button("Newer", Math.max(0, offset - limit), offset === 0),
    button("Older", end, end === total),
  ];
}
