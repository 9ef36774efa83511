// Reports a box's numbers at once, and again when the server has sent those that were missing.

import { Loader } from "../api/loader.js";

/** @import { Box, Picked } from "../logic/scene.js" */
/** @import { Source } from "./chart-pictures.js" */

/** The server is asked only after the pointer or the selection has stayed on a box this long. */
const DWELL_MS = 60;

export class Describer {
  #source;
  #onPicked;
  #loader = new Loader();
  #timer = 0;
  /** @type {{ key: string, picked: Picked } | null} */
  #completed = null;

  /**
   * @param {Source} source
   * @param {(picked: Picked | null) => void} onPicked
   */
  constructor(source, onPicked) {
    this.#source = source;
    this.#onPicked = onPicked;
  }

  /** @param {Box | null} box */
  describe(box) {
    const { complete } = this.#source;
    const picked = box?.describe() ?? null;
    clearTimeout(this.#timer);
    this.#loader.cancel();
    if (!picked || !complete) return this.#onPicked(picked);
    const key = JSON.stringify([picked.call, this.#source.key()]);
    if (this.#completed?.key === key) return this.#onPicked(this.#completed.picked);
    this.#onPicked(picked);
    /** @param {Picked} full */
    const onReply = (full) => {
      this.#completed = { key, picked: full };
      this.#onPicked(full);
    };
    // After a failure, the numbers that are already shown stay.
    const load = () => this.#loader.load(key, (signal) => complete(picked, signal), onReply);
    this.#timer = setTimeout(load, DWELL_MS);
  }
}
