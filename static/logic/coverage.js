// Colours a scene by whether a compilation profile holds each frame's method.

import { methodId } from "./names.js";

/** @import { CoverageFrames } from "../api/profiles.js" */
/** @import { Frame, Scene } from "./scene.js" */

/** Each key is also the name of a colour in the style sheet. */
export const STANDING_LABELS = {
  covered: "In the profile",
  missing: "Missing from the profile",
  uncounted: "Framework, native or unknown",
};

export class Coverage {
  /** @type {Map<string, "covered" | "missing">} */
  #standings;

  /** @param {CoverageFrames["frames"]} frames */
  constructor({ name: names, signature, covered }) {
    this.#standings = new Map(
      names.map((name, i) => [
        methodId({ name, signature: signature[i] }),
        covered[i] ? "covered" : "missing",
      ]),
    );
  }

  /** @param {Frame | null} frame */
  standingOf(frame) {
    return (frame && this.#standings.get(frame.id)) ?? "uncounted";
  }

  /**
   * @param {Scene} scene
   * @returns {Scene}
   */
  colour(scene) {
    const rows = scene.rows.map((row) =>
      row.map((box) => ({ ...box, category: this.standingOf(box.frame) })),
    );
    return { ...scene, rows };
  }
}
