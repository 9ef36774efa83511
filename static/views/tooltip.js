// What the box under the pointer is.

import { counted, formatDuration } from "../logic/format.js";
import { lengthOf } from "../logic/viewport.js";
import { element, fill, placeNear } from "../ui/dom.js";
import { methodHeading, methodLine, numbers } from "./method-parts.js";

/** @import { Box } from "../logic/scene.js" */

const MAX_FOLDED_SHOWN = 4;
const GAP_PX = 14;

export class Tooltip {
  element = element("div", { class: "tooltip", role: "tooltip", hidden: true });
  /** @type {Box | null} */
  #box = null;

  /**
   * @param {Box | null} box
   * @param {MouseEvent | null} pointer
   */
  show(box, pointer) {
    this.element.hidden = !box;
    if (box && box !== this.#box) fill(this.element, describe(box));
    this.#box = box;
    if (box && pointer) placeNear(this.element, pointer.clientX, pointer.clientY, GAP_PX);
  }
}

/** @param {Box} box */
function describe(box) {
  const picked = box.describe();
  if (!picked) {
    return [
      element("h2", {}, `${formatDuration(lengthOf(box))} of calls too narrow to show`),
      element("p", { class: "muted" }, "Double-click to zoom in."),
    ];
  }
  return [methodHeading(picked.frame), numbers(picked), box.folded.length > 0 && foldedFrames(box)];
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
