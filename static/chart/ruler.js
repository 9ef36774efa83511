// The time scale above the tracks and the timeline.

import { formatInstant } from "../logic/format.js";
import { lengthOf, ticks } from "../logic/viewport.js";
import { FONT, palette } from "./canvas.js";

/** @import { Span } from "../logic/viewport.js" */

export const RULER_PX = 20;
const TICK_SPACING_PX = 100;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Span} view
 * @param {number} widthPx
 */
export function paintRuler(context, view, widthPx) {
  const { line, muted } = palette();
  const { stepNs, timesNs } = ticks(view, widthPx / TICK_SPACING_PX);
  context.font = FONT.replace("12px", "11px");
  for (const ns of timesNs) {
    const xPx = Math.round(((ns - view.leftNs) / lengthOf(view)) * widthPx);
    const text = formatInstant(ns, stepNs, view.rightNs);
    context.fillStyle = line;
    context.fillRect(xPx, 4, 1, RULER_PX - 4);
    context.fillStyle = muted;
    if (xPx + 5 + context.measureText(text).width < widthPx) context.fillText(text, xPx + 5, 14);
  }
  context.font = FONT;
}
