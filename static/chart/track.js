// Draws one thread's activity. The colour is the category that ran, and the height of the solid
// part is the share of time on the CPU.

import { categoryColour, palette } from "./canvas.js";

/** @import { Track } from "../api/types.js" */

export const TRACK_PX = 24;
const MARGIN_PX = 2;
const PALE = 0.32;
const HEIGHT_PX = TRACK_PX - 2 * MARGIN_PX;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} widthPx
 * @param {Track} track
 * @param {string[]} categoryNames
 * @param {number} assumedShare How much of the track, at its end, is assumed time.
 */
export function paintTrack(context, widthPx, { categories, cpu }, categoryNames, assumedShare) {
  const colours = palette();
  /** @param {number} column */
  const x = (column) =>
    Math.round((column * widthPx * devicePixelRatio) / categories.length) / devicePixelRatio;
  for (let start = 0, end = 1; start < categories.length; start = end++) {
    while (
      end < categories.length &&
      categories[end] === categories[start] &&
      cpu?.[end] === cpu?.[start]
    )
      end++;
    if (categories[start] === "-") continue;
    const busyPx = cpu ? Math.round((HEIGHT_PX * Number(cpu[start])) / 9) : HEIGHT_PX;
    context.fillStyle = categoryColour(colours, categoryNames[Number(categories[start])]);
    context.globalAlpha = PALE;
    context.fillRect(x(start), MARGIN_PX, x(end) - x(start), HEIGHT_PX);
    context.globalAlpha = 1;
    context.fillRect(x(start), MARGIN_PX + HEIGHT_PX - busyPx, x(end) - x(start), busyPx);
  }
  const assumedPx = widthPx * assumedShare;
  context.fillStyle = colours.assumedHatch;
  context.fillRect(widthPx - assumedPx, MARGIN_PX, assumedPx, HEIGHT_PX);
  context.globalAlpha = PALE;
  context.fillStyle = colours.page;
  context.fillRect(widthPx - assumedPx, MARGIN_PX, assumedPx, HEIGHT_PX);
}
