// Finds the state's selection among a chart's boxes, and moves it.

import { neighbour, nextMatch } from "./scene.js";
import { NO_SELECTION } from "./state.js";
import { covers, lengthOf } from "./viewport.js";

/** @import { Box, Direction, Scene } from "./scene.js" */

export class ChartSelection {
  #inTimeOrder;
  /** @type {Scene[]} The whole, then the detail if there is one. */
  #scenes = [];
  /** @type {(box: Box) => boolean} */
  #isExact = () => false;
  /** @type {Box | null} */
  #lastMatch = null;

  /** @type {Box | null} The one selected path or call. */
  box = null;
  /** @type {(box: Box) => boolean} Without that one, its path or its method wherever it is. */
  isMarked = () => false;

  /** @param {boolean} inTimeOrder Whether a box is one call, rather than a path. */
  constructor(inTimeOrder) {
    this.#inTimeOrder = inTimeOrder;
  }

  /**
   * @param {Scene[]} scenes
   * @param {typeof NO_SELECTION} state
   */
  update(scenes, { method, key, callNs }) {
    const inTimeOrder = this.#inTimeOrder;
    this.#scenes = scenes;
    this.#isExact = (box) =>
      box.key === key && (!inTimeOrder || callNs === null || box.leftNs === callNs);
    // A call stays selected after zooming out has merged it into a block.
    const kept = this.box && this.#isExact(this.box) ? this.box : null;
    const found = key ? (this.#boxes().findLast(this.#isExact) ?? kept) : null;
    this.box = inTimeOrder && callNs === null ? null : found;
    /** @param {Box} box */
    const hasMethod = ({ frame, folded }) =>
      frame?.id === method || folded.some(({ id }) => id === method);
    this.isMarked = found ? this.#isExact : method ? hasMethod : () => false;
  }

  /**
   * The change of state that selects a box.
   * @param {Box | null} box
   */
  stateFor(box) {
    if (!box?.frame) return NO_SELECTION;
    return { method: box.frame.id, key: box.key, callNs: this.#inTimeOrder ? box.leftNs : null };
  }

  /** The selected box, or else the widest that is marked. */
  foremost() {
    return (
      this.box ??
      this.#boxes()
        .filter(this.isMarked)
        .sort((a, b) => lengthOf(b) - lengthOf(a))[0] ??
      null
    );
  }

  /**
   * Where an arrow key leads. Past the end of the detail it goes on in the whole.
   * @param {Direction} direction
   */
  step(direction) {
    if (!this.box) return this.foremost() ?? this.#boxes().find((box) => box.frame) ?? null;
    for (const scene of [...this.#scenes].reverse()) {
      const from = scene.rows.flat().find(this.#isExact);
      const to = from && neighbour(scene, from, direction);
      if (to?.frame) return to;
    }
    return null;
  }

  /** @param {1 | -1} step */
  nextMatch(step) {
    const from = this.box ?? this.#lastMatch;
    this.#lastMatch = nextMatch(this.#boxes(), from, step);
    return this.#lastMatch;
  }

  /** The boxes of the whole that the detail does not replace, then those of the detail. */
  #boxes() {
    const [whole, detail] = this.#scenes;
    const coarse = whole.rows.flat().filter((box) => !detail || !covers(detail.span, box));
    return coarse.concat(detail?.rows.flat() ?? []);
  }
}
