// The tooltip of the box under the pointer.

import { STANDING_LABELS } from "../logic/coverage.js";
import { counted, formatDuration } from "../logic/format.js";
import { THREAD_STATES } from "../logic/thread-states.js";
import { lengthOf } from "../logic/viewport.js";
import { worded } from "../logic/words.js";
import { element, fill, placeNear } from "../ui/dom.js";
import { Describer } from "./describer.js";
import { methodHeading, methodLine, numbers, swatch } from "./method-parts.js";

/** @import { Box, Picked } from "../logic/scene.js" */
/** @import { Source } from "./chart-pictures.js" */

const MAX_FOLDED_SHOWN = 4;
const GAP_PX = 14;

export class Tooltip {
  element = element("div", { class: "tooltip", role: "tooltip", hidden: true });
  #describer;
  /** @type {Box | null} */
  #box = null;
  /** @type {MouseEvent | null} */
  #pointer = null;

  /** @param {Source} source */
  constructor(source) {
    this.#describer = new Describer(source, (picked) => {
      fill(this.element, this.#box && content(this.#box, picked, source));
      this.#place();
    });
  }

  /**
   * @param {Box | null} box
   * @param {MouseEvent | null} pointer
   */
  show(box, pointer) {
    const isNew = box !== this.#box;
    this.#box = box;
    this.#pointer = pointer;
    this.element.hidden = !box;
    if (isNew) this.#describer.describe(box);
    else this.#place();
  }

  #place() {
    if (this.#box && this.#pointer)
      placeNear(this.element, this.#pointer.clientX, this.#pointer.clientY, GAP_PX);
  }
}

/**
 * @param {Box} box
 * @param {Picked | null} picked
 * @param {Source} source
 */
function content(box, picked, source) {
  if (box.state) {
    const { label, meaning } = THREAD_STATES[box.state.name];
    const title = box.state.isMerged ? `Mostly ${label}` : label;
    return [
      element("h2", {}, `${title} for ${formatDuration(lengthOf(box))}`),
      element("p", { class: "muted" }, meaning),
    ];
  }
  if (!picked) {
    const what = worded("calls", "sections");
    return [
      element("h2", {}, `${formatDuration(lengthOf(box))} of ${what} too narrow to show`),
      element("p", { class: "muted" }, "Double-click to zoom in."),
    ];
  }
  const standing =
    (box.category === "covered" || box.category === "missing") &&
    element("p", { class: "row" }, swatch(box.category), STANDING_LABELS[box.category]);
  return [
    methodHeading(picked.frame),
    standing,
    source.numbers?.(box) ?? numbers(picked),
    box.folded.length > 0 && foldedFrames(box),
  ];
}

/** @param {Box} box */
function foldedFrames({ folded }) {
  return element(
    "div",
    { class: "folded" },
    element(
      "p",
      { class: "muted" },
      `Click to open ${counted(folded.length, "folded frame")}, down to:`,
    ),
    folded.slice(-MAX_FOLDED_SHOWN).map(methodLine),
  );
}
