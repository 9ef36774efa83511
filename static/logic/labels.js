// Chooses the text that fits on a frame.

/** @import { NameParts } from "./names.js" */

export const MIN_LABELLED_PX = 24;
export const LABEL_PADDING_PX = 4;
export const LABEL_GAP_PX = 8;
/** A clipped name with fewer characters than this is not shown. */
const MIN_CLIPPED_LENGTH = 3;

/**
 * @typedef {object} Label
 * @property {string} prefix Drawn dimmed, before the text.
 * @property {string} text
 * @property {string} duration Drawn dimmed, after it.
 */

/**
 * The longest form of a name that fits: in full, `Class.method`, the method, then its beginning.
 * @param {NameParts} name
 * @param {string} duration
 * @param {number} widthPx Of the frame's visible part.
 * @param {(text: string) => number} measure
 * @returns {Label | null}
 */
export function fitLabel({ prefix, short, shortest, keptLength = 0 }, duration, widthPx, measure) {
  if (widthPx < MIN_LABELLED_PX) return null;
  const availablePx = widthPx - 2 * LABEL_PADDING_PX;
  const shortPx = measure(short);
  if (shortPx > availablePx) {
    const text = clip(shortest, availablePx, measure);
    return text.length > keptLength ? { prefix: "", text, duration: "" } : null;
  }
  // The duration is more useful than the package, so it gets the space first.
  const sparePx = availablePx - shortPx - LABEL_GAP_PX - measure(duration);
  if (sparePx < 0) return { prefix: "", text: short, duration: "" };
  return { prefix: measure(prefix) <= sparePx ? prefix : "", text: short, duration };
}

/**
 * @param {string} text
 * @param {number} availablePx
 * @param {(text: string) => number} measure
 */
function clip(text, availablePx, measure) {
  if (measure(text) <= availablePx) return text;
  let clipped = "";
  let usedPx = measure("…");
  for (const character of text) {
    usedPx += measure(character);
    if (usedPx > availablePx) break;
    clipped += character;
  }
  return clipped.length < MIN_CLIPPED_LENGTH ? "" : `${clipped}…`;
}
