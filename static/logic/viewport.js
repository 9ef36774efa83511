// Zooming and panning along a time axis.

/** @typedef {{ leftNs: number, rightNs: number }} Span */

/** Traces have a resolution of a microsecond at best, so zooming stops at this length. */
export const MIN_SPAN_NS = 2000;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** @param {Span} span */
export function lengthOf({ leftNs, rightNs }) {
  return rightNs - leftNs;
}

/**
 * @param {Span} outer
 * @param {Span} inner
 */
export function covers(outer, inner) {
  return outer.leftNs <= inner.leftNs && outer.rightNs >= inner.rightNs;
}

/**
 * The span nearest to `view` that lies within `bounds` and is not too short.
 * @param {Span} view
 * @param {Span} bounds
 * @returns {Span}
 */
export function confine(view, bounds) {
  const lengthNs = Math.max(lengthOf(view), MIN_SPAN_NS);
  if (lengthNs >= lengthOf(bounds)) return bounds;
  const centredNs = view.leftNs - (lengthNs - lengthOf(view)) / 2;
  const leftNs = clamp(centredNs, bounds.leftNs, bounds.rightNs - lengthNs);
  return { leftNs, rightNs: leftNs + lengthNs };
}

/**
 * @param {Span} view
 * @param {Span} bounds
 * @param {number} factor Above 1 zooms in.
 * @param {number} anchor The share of the width, from the left, at which time stays in place.
 */
export function zoom(view, bounds, factor, anchor) {
  const lengthNs = Math.max(lengthOf(view) / factor, MIN_SPAN_NS);
  const leftNs = view.leftNs + (lengthOf(view) - lengthNs) * anchor;
  return confine({ leftNs, rightNs: leftNs + lengthNs }, bounds);
}

/**
 * @param {Span} view
 * @param {Span} bounds
 * @param {number} widths How far to move right, in widths of the view.
 */
export function pan(view, bounds, widths) {
  const shiftNs = lengthOf(view) * widths;
  return confine({ leftNs: view.leftNs + shiftNs, rightNs: view.rightNs + shiftNs }, bounds);
}

/**
 * Grows a span on each side, within `bounds`, to whole nanoseconds.
 * @param {Span} span
 * @param {Span} bounds
 * @param {number} share Of its length.
 * @returns {Span}
 */
export function widen(span, bounds, share) {
  const marginNs = lengthOf(span) * share;
  return {
    leftNs: Math.max(bounds.leftNs, Math.floor(span.leftNs - marginNs)),
    rightNs: Math.min(bounds.rightNs, Math.ceil(span.rightNs + marginNs)),
  };
}

/**
 * Moves the view no further than it takes to show some of `target`.
 * @param {Span} view
 * @param {Span} bounds
 * @param {Span} target
 */
export function reveal(view, bounds, target) {
  if (target.rightNs > view.leftNs && target.leftNs < view.rightNs) return view;
  const leftNs = target.leftNs - Math.max(0, lengthOf(view) - lengthOf(target)) / 2;
  return confine({ leftNs, rightNs: leftNs + lengthOf(view) }, bounds);
}

/**
 * Round times for a ruler: multiples of 1, 2 or 5 times a power of ten.
 * @param {Span} view
 * @param {number} maxCount
 */
export function ticks(view, maxCount) {
  const roughNs = Math.max(lengthOf(view) / Math.max(maxCount, 1), 1);
  const power = 10 ** Math.floor(Math.log10(roughNs));
  const stepNs = power * ([1, 2, 5].find((factor) => power * factor >= roughNs) ?? 10);
  const timesNs = [];
  for (let ns = Math.ceil(view.leftNs / stepNs) * stepNs; ns < view.rightNs; ns += stepNs)
    timesNs.push(ns);
  return { stepNs, timesNs };
}
