// Draws a box's text: its label, and the count of the frames that are folded into it.

import { formatDuration } from "../logic/format.js";
import { LABEL_GAP_PX, LABEL_PADDING_PX, fitLabel } from "../logic/labels.js";
import { lengthOf } from "../logic/viewport.js";

/** @import { Box } from "../logic/scene.js" */

/** The width that a fold's "+5" takes at the left of its box. */
export const FOLD_MARK_PX = 28;
const FOLD_MARK_HEIGHT_PX = 14;
export const BASELINE_PX = 13;
const MAX_MEASURED_TEXTS = 50_000;

/** @type {Map<string, number>} */
const textWidthsPx = new Map();

export class LabelPainter {
  #context;
  #colour;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} colour
   */
  constructor(context, colour) {
    this.#context = context;
    this.#colour = colour;
    if (textWidthsPx.size > MAX_MEASURED_TEXTS) textWidthsPx.clear();
  }

  /** @param {string} text */
  #measure = (text) => {
    let widthPx = textWidthsPx.get(text);
    if (widthPx === undefined)
      textWidthsPx.set(text, (widthPx = this.#context.measureText(text).width));
    return widthPx;
  };

  /**
   * @param {Box} box
   * @param {number} xPx
   * @param {number} yPx
   * @param {number} widthPx
   * @param {number} opacity
   */
  paint(box, xPx, yPx, widthPx, opacity) {
    if (!box.frame) return;
    const context = this.#context;
    context.fillStyle = this.#colour;
    const markPx = hasFoldMark(box, widthPx) ? this.#paintFoldMark(box, xPx, yPx, opacity) : 0;
    const label = fitLabel(
      box.frame.parts,
      box.caption ?? formatDuration(lengthOf(box)),
      widthPx - markPx,
      this.#measure,
    );
    if (!label) return;
    const textPx = xPx + markPx + LABEL_PADDING_PX + this.#measure(label.prefix);
    context.globalAlpha = opacity;
    context.fillText(label.text, textPx, yPx + BASELINE_PX);
    context.globalAlpha = opacity * 0.7;
    if (label.prefix)
      context.fillText(label.prefix, xPx + markPx + LABEL_PADDING_PX, yPx + BASELINE_PX);
    if (label.duration)
      context.fillText(
        label.duration,
        textPx + this.#measure(label.text) + LABEL_GAP_PX,
        yPx + BASELINE_PX,
      );
  }

  /**
   * @param {Box} box
   * @param {number} xPx
   * @param {number} yPx
   * @param {number} opacity
   * @returns {number} The width that it took.
   */
  #paintFoldMark(box, xPx, yPx, opacity) {
    const context = this.#context;
    const text = box.unfolded ? `−${box.unfolded}` : `+${box.folded.length}`;
    const widthPx = Math.ceil(this.#measure(text)) + 6;
    context.globalAlpha = opacity * 0.12;
    context.beginPath();
    context.roundRect(xPx + 2, yPx + 2, widthPx, FOLD_MARK_HEIGHT_PX, 3);
    context.fill();
    context.globalAlpha = opacity * 0.85;
    context.fillText(text, xPx + 5, yPx + BASELINE_PX);
    return widthPx + 2;
  }
}

/**
 * A narrow box has no fold mark, which leaves more space for the name.
 * @param {Box} box
 * @param {number} widthPx
 */
function hasFoldMark(box, widthPx) {
  return box.folded.length + box.unfolded > 0 && widthPx >= 3 * FOLD_MARK_PX;
}
