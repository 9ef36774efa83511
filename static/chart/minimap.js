// A miniature of the whole chart, with the part in view marked. Dragging on it pans.

import { lengthOf } from "../logic/viewport.js";
import { element } from "../ui/dom.js";
import { categoryColour, palette, prepare } from "./canvas.js";
import { Fills } from "./fills.js";

/** @import { Scene } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */

const WIDTH_PX = 200;
const HEIGHT_PX = 44;
const MAX_ROWS = 44;

export class Minimap {
  #canvas = element("canvas");
  #window = element("div", { class: "minimap-window" });
  element = element("div", { class: "minimap", "aria-hidden": true }, this.#canvas, this.#window);
  /** @type {unknown[]} */
  #painted = [];

  /** @param {(share: number) => void} onCentre Gets the place pointed at, from 0 to 1. */
  constructor(onCentre) {
    /** @param {PointerEvent} event */
    const centre = (event) =>
      onCentre((event.clientX - this.element.getBoundingClientRect().left) / WIDTH_PX);
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      centre(event);
    });
    this.element.addEventListener("pointermove", (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) centre(event);
    });
  }

  /**
   * @param {Scene} scene
   * @param {Span} view
   */
  show(scene, view) {
    const pxPerNs = WIDTH_PX / lengthOf(scene.span);
    this.#window.style.left = `${(view.leftNs - scene.span.leftNs) * pxPerNs}px`;
    this.#window.style.width = `${lengthOf(view) * pxPerNs}px`;
    const colours = palette();
    if (this.#painted[0] === scene && this.#painted[1] === colours) return;
    this.#painted = [scene, colours];
    const context = prepare(this.#canvas, WIDTH_PX, HEIGHT_PX);
    const rows = scene.rows.slice(0, MAX_ROWS);
    if (!rows.length) return;
    const rowPx = Math.min(4, HEIGHT_PX / rows.length);
    const fills = new Fills(WIDTH_PX, rows.length);
    for (const box of rows.flat()) {
      const xPx = (box.leftNs - scene.span.leftNs) * pxPerNs;
      fills.add(box.row, xPx, lengthOf(box) * pxPerNs, categoryColour(colours, box.category), 1);
    }
    fills.draw(context, (row) => row * rowPx, 0);
  }
}
