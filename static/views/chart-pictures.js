// Loads a chart's two pictures: the whole, and a finer one of the part in view.

import { Loader } from "../api/loader.js";
import { confine, covers, lengthOf, widen } from "../logic/viewport.js";

/** @import { Box, Picked, Scene } from "../logic/scene.js" */
/** @import { Span } from "../logic/viewport.js" */
/** @import { Match } from "./match-finder.js" */
/** @import { Status } from "./status.js" */

/** How many levels of the stack a chart loads at a time. */
export const WINDOW_ROWS = 512;
/** The finer picture reaches this share of the view's width past each side, for panning. */
const MARGIN = 0.25;
/** A picture is loaded again once it is stretched by more than this. */
const MAX_STRETCH = 1.2;

/**
 * @typedef {object} Picture
 * @property {Span} span
 * @property {number} rows How many levels of the stack were asked for.
 * @property {boolean} deeper Whether there are more.
 * @property {() => Scene} layOut
 */

/**
 * Where a chart's pictures come from.
 * @typedef {object} Source
 * @property {string} label
 * @property {boolean} inTimeOrder
 * @property {() => unknown} key Changes when the pictures must be loaded again.
 * @property {(part: Span | null, widthPx: number, signal: AbortSignal) => Promise<Picture>} load
 * @property {(step: 1 | -1, onMatch: (match: Match) => void) => void} [findMatch] Without it, a
 *   search steps through the boxes that are loaded.
 * @property {(picked: Picked, event: MouseEvent) => void} [openMenu]
 * @property {(box: Box) => HTMLElement} [numbers] In the tooltip, in place of one trace's numbers.
 * @property {(picked: Picked, signal: AbortSignal) => Promise<Picked>} [complete] Adds the numbers
 *   that a picture lacks.
 */

export class ChartPictures {
  #source;
  #status;
  #onLoad;
  #wholeLoader = new Loader();
  #detailLoader = new Loader();
  #widthPx = 1;
  #refining = false;
  /** @type {Picture[]} The whole, then the detail if there is one. */
  list = [];
  /** False while the list is of an earlier state. */
  current = false;

  /**
   * @param {Source} source
   * @param {Status} status
   * @param {(isNew: boolean) => void} onLoad `isNew` is false if only the detail has changed.
   */
  constructor(source, status, onLoad) {
    this.#source = source;
    this.#status = status;
    this.#onLoad = onLoad;
  }

  /**
   * Loads both pictures if the source has changed. They arrive together, so that a zoomed chart
   * does not turn coarse for a moment.
   * @param {number} widthPx
   * @param {Span | null} zoom
   */
  update(widthPx, zoom) {
    if (widthPx > this.#widthPx * MAX_STRETCH) this.#widthPx = widthPx;
    /** @param {AbortSignal} signal */
    const loadBoth = async (signal) => {
      this.current = this.#refining = false;
      this.#detailLoader.cancel();
      const whole = await this.#source.load(null, this.#widthPx, signal);
      if (!zoom || covers(zoom, whole.span)) return [whole];
      return [whole, await this.#loadDetail(confine(zoom, whole.span), whole.span, signal)];
    };
    this.#status.load(this.#wholeLoader, [this.#source.key(), this.#widthPx], loadBoth, (list) => {
      this.list = list;
      this.current = true;
      this.#onLoad(true);
    });
  }

  /**
   * Loads a finer picture unless the present ones are sharp in this view.
   * @param {Span} view
   */
  refine(view) {
    const [whole, detail] = this.list;
    const sharpNs = lengthOf(view) * (1 + 2 * MARGIN) * MAX_STRETCH;
    const sharp =
      covers(view, whole.span) ||
      (detail && covers(detail.span, view) && lengthOf(detail.span) <= sharpNs);
    if (sharp) {
      this.#detailLoader.cancel();
      if (this.#refining) this.#status.clear();
    } else {
      const load = (/** @type {AbortSignal} */ signal) =>
        this.#loadDetail(view, whole.span, signal);
      this.#status.load(this.#detailLoader, view, load, (picture) => {
        this.list = [whole, picture];
        this.#onLoad(false);
      });
    }
    this.#refining = !sharp;
  }

  dropDetail() {
    this.list.length = 1;
  }

  cancel() {
    this.current = false;
    this.#wholeLoader.cancel();
    this.#detailLoader.cancel();
  }

  /**
   * @param {Span} view
   * @param {Span} bounds
   * @param {AbortSignal} signal
   */
  #loadDetail(view, bounds, signal) {
    const part = widen(view, bounds, MARGIN);
    return this.#source.load(
      part,
      Math.round((this.#widthPx * lengthOf(part)) / lengthOf(view)),
      signal,
    );
  }
}
