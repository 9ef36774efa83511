// Draws a scene's boxes, with their marks and outlines.

import { LABEL_PADDING_PX, MIN_LABELLED_PX } from "../logic/labels.js";
import { FLAG, firstEndingAfter } from "../logic/scene.js";
import { lengthOf } from "../logic/viewport.js";
import { FONT, categoryColour, palette } from "./canvas.js";
import { Fills } from "./fills.js";
import { BASELINE_PX, LabelPainter } from "./label-painter.js";

/** @import { Box, Lane, Scene } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */

const BOX_PX = 18;
const GAP_PX = 1;
export const ROW_PX = BOX_PX + GAP_PX;

const BAND_PX = 6;
/** Of a heading that shares its row with a band. */
const RAISED_BASELINE_PX = 9;
const CUT_MARK_PX = 5;
/** A narrower box has no gap after it and no hatch. */
const MIN_MARKED_PX = 3;

/**
 * @typedef {object} Look
 * @property {Span} view
 * @property {number} widthPx
 * @property {number} heightPx
 * @property {number} topPx Where the first row is, which is above the canvas once it is scrolled.
 * @property {boolean} searching
 * @property {(box: Box) => boolean} isSelected
 * @property {Box | null} hovered
 */

/**
 * @typedef {object} Placed
 * @property {Box} box
 * @property {number} xPx
 * @property {number} widthPx Without the gap after it.
 * @property {number} fullPx With it.
 * @property {number} opacity
 * @property {boolean} dimmed
 * @property {boolean} selected
 */

export class Painter {
  #context;
  #look;
  #colours = palette();
  #ratio = devicePixelRatio;
  #pxPerNs;
  #labels;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Look} look
   */
  constructor(context, look) {
    this.#context = context;
    this.#look = look;
    this.#pxPerNs = look.widthPx / lengthOf(look.view);
    this.#labels = new LabelPainter(context, this.#colours.text);
  }

  /**
   * Paints the part of a scene that lies in `span`, over whatever was there.
   * @param {Scene} scene
   * @param {Span} span
   */
  paint(scene, span) {
    const context = this.#context;
    const { heightPx, topPx } = this.#look;
    const [leftPx, rightPx] = [this.#x(span.leftNs), this.#x(span.rightNs)];
    const firstRow = Math.max(0, Math.floor(-topPx / ROW_PX));
    const rows = scene.rows.slice(firstRow, Math.ceil((heightPx - topPx) / ROW_PX));
    if (rightPx <= leftPx || !rows.length) return;
    const fills = new Fills(rightPx, rows.length);
    const placed = rows.flatMap((boxes, line) => this.#fillRow(fills, line, boxes, span));
    context.save();
    context.beginPath();
    context.rect(leftPx, 0, rightPx - leftPx, heightPx);
    context.clip();
    fills.draw(context, (line) => this.#y(firstRow + line), this.#snap(GAP_PX));
    for (const each of placed) this.#decorate(each, scene.lanes);
    context.restore();
  }

  /**
   * A heading covers its row's boxes but for their bottom, which is left as the band of states.
   * @param {Lane[]} lanes
   */
  paintHeadings(lanes) {
    const context = this.#context;
    for (const { title, row, hasBand } of lanes) {
      const baselinePx = hasBand ? RAISED_BASELINE_PX : BASELINE_PX;
      context.font = `600 ${hasBand ? FONT.replace("12px", "11px") : FONT}`;
      context.fillStyle = this.#colours.panel;
      context.fillRect(0, this.#y(row), this.#look.widthPx, BOX_PX - (hasBand ? BAND_PX : 0));
      context.fillStyle = this.#colours.text;
      context.fillText(title, LABEL_PADDING_PX, this.#y(row) + baselinePx);
    }
    context.font = FONT;
  }

  /** @param {number} px */
  #snap(px) {
    return Math.round(px * this.#ratio) / this.#ratio;
  }

  /**
   * Clamped to the canvas, which pins a label to the visible left edge.
   * @param {number} ns
   */
  #x(ns) {
    const { view, widthPx } = this.#look;
    return this.#snap(Math.max(0, Math.min(widthPx, (ns - view.leftNs) * this.#pxPerNs)));
  }

  /** @param {number} row */
  #y(row) {
    return this.#snap(this.#look.topPx + row * ROW_PX);
  }

  /**
   * @param {Fills} fills
   * @param {number} line
   * @param {Box[]} boxes
   * @param {Span} span
   * @returns {Placed[]} The boxes that need more than their colour.
   */
  #fillRow(fills, line, boxes, span) {
    const { searching, isSelected, hovered } = this.#look;
    const placed = [];
    let filledToPx = -1;
    for (
      let i = firstEndingAfter(boxes, span.leftNs);
      i < boxes.length && boxes[i].leftNs < span.rightNs;
      i++
    ) {
      const box = boxes[i];
      const xPx = this.#x(box.leftNs);
      const fullPx = this.#x(box.rightNs) - xPx;
      // A gap between blocks would suggest a boundary between calls.
      const widthPx = box.frame && fullPx >= MIN_MARKED_PX ? fullPx - 1 : Math.max(fullPx, 1);
      const selected = isSelected(box);
      if (xPx + widthPx <= filledToPx && !selected && !box.match) continue;
      filledToPx = xPx + widthPx;
      const dimmed = searching && !box.match && !box.state;
      const opacity = dimmed ? 0.22 : box.frame || box.match || box.state ? 1 : 0.6;
      fills.add(line, xPx, widthPx, this.#colourOf(box), opacity);
      if (box.state) continue;
      if (selected || box === hovered || !isPlain(box, widthPx))
        placed.push({ box, xPx, widthPx, fullPx, opacity, dimmed, selected });
    }
    return placed;
  }

  /** @param {Box} box */
  #colourOf({ tint, category, state }) {
    if (state) return this.#colours[`state-${state.name}`];
    return tint ? this.#colours[tint] : categoryColour(this.#colours, category);
  }

  /**
   * @param {Placed} placed
   * @param {Lane[]} lanes
   */
  #decorate({ box, xPx, widthPx, fullPx, opacity, dimmed, selected }, lanes) {
    const yPx = this.#y(box.row);
    this.#context.globalAlpha = opacity;
    if (widthPx >= MIN_MARKED_PX) this.#paintMarks(box, xPx, yPx, widthPx, lanes);
    if (widthPx >= MIN_LABELLED_PX - 1)
      this.#labels.paint(box, xPx, yPx, fullPx, dimmed ? 0.45 : 1);
    if (selected || box === this.#look.hovered) this.#outline(xPx, yPx, widthPx, selected ? 2 : 1);
  }

  /**
   * The hatches and the pointed ends.
   * @param {Box} box
   * @param {number} xPx
   * @param {number} yPx
   * @param {number} widthPx
   * @param {Lane[]} lanes
   */
  #paintMarks(box, xPx, yPx, widthPx, lanes) {
    const context = this.#context;
    const { blockedHatch, assumedHatch } = this.#colours;
    const heightPx = this.#y(box.row + 1) - yPx - this.#snap(GAP_PX);
    if (box.category === "blocked") {
      context.fillStyle = blockedHatch;
      context.fillRect(xPx, yPx, widthPx, heightPx);
    }
    if (box.flags & FLAG.assumed) {
      const lane = lanes.find(({ row, rowCount }) => box.row < row + rowCount);
      const fromPx = Math.min(Math.max(xPx, this.#x(lane?.assumedFromNs ?? 0)), xPx + widthPx);
      context.globalAlpha = 0.55;
      context.fillStyle = assumedHatch;
      context.fillRect(fromPx, yPx, xPx + widthPx - fromPx, heightPx);
    }
    if (widthPx < MIN_LABELLED_PX) return;
    if (box.flags & FLAG.beganBefore && box.leftNs >= this.#look.view.leftNs)
      this.#point(xPx, yPx, 1);
    if (box.flags & FLAG.stillRunning && box.rightNs <= this.#look.view.rightNs)
      this.#point(xPx + widthPx, yPx, -1);
  }

  /**
   * Cuts the corners off one end of a box, so that it points to where the call goes on.
   * @param {number} xPx
   * @param {number} yPx
   * @param {1 | -1} inward
   */
  #point(xPx, yPx, inward) {
    const context = this.#context;
    context.globalAlpha = 1;
    context.fillStyle = this.#colours.page;
    context.beginPath();
    context.moveTo(xPx, yPx);
    context.lineTo(xPx + inward * CUT_MARK_PX, yPx);
    context.lineTo(xPx, yPx + BOX_PX / 2);
    context.lineTo(xPx + inward * CUT_MARK_PX, yPx + BOX_PX);
    context.lineTo(xPx, yPx + BOX_PX);
    context.fill();
  }

  /**
   * @param {number} xPx
   * @param {number} yPx
   * @param {number} widthPx
   * @param {number} linePx
   */
  #outline(xPx, yPx, widthPx, linePx) {
    const context = this.#context;
    context.globalAlpha = 1;
    context.strokeStyle = this.#colours.text;
    context.lineWidth = linePx;
    context.strokeRect(
      xPx + linePx / 2,
      yPx + linePx / 2,
      Math.max(widthPx - linePx, 0),
      BOX_PX - linePx,
    );
  }
}

/**
 * Whether a box is nothing but its colour at this width.
 * @param {Box} box
 * @param {number} widthPx
 */
function isPlain({ category, flags }, widthPx) {
  const hatched = category === "blocked" || flags & FLAG.assumed;
  return hatched ? widthPx < MIN_MARKED_PX : widthPx < MIN_LABELLED_PX - 1;
}
