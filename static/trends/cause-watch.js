// The server looks for causes in the background, so one may turn up after its step is on show.

/** @import { StepSize } from "../api/trend-types.js" */

const FIRST_PAUSE_MS = 2000;
const MAX_PAUSE_MS = 30_000;

export class CauseWatch {
  #onFound;
  #timer = 0;
  #controller = new AbortController();

  /** @param {() => void} onFound A step that had no cause has got one. */
  constructor(onFound) {
    this.#onFound = onFound;
  }

  /**
   * Asks for the steps again, ever less often, while one that could get a cause has none.
   * @param {StepSize[]} steps Those on show.
   * @param {(signal: AbortSignal) => Promise<StepSize[]>} request
   */
  start(steps, request) {
    this.stop();
    const waiting = steps.filter(({ id, direction, cause }) => id && direction && !cause);
    const ids = new Set(waiting.map(({ id }) => id));
    const { signal } = (this.#controller = new AbortController());
    /** @param {number} pauseMs */
    const askAfter = (pauseMs) => {
      this.#timer = setTimeout(async () => {
        // An open form must find its button again. After a failure the page is still right.
        const isIdle = !document.hidden && !document.querySelector("dialog[open]");
        const now = isIdle ? await request(signal).catch(() => []) : [];
        if (signal.aborted) return;
        if (now.some(({ id, cause }) => cause && ids.has(id))) this.#onFound();
        else askAfter(Math.min(1.5 * pauseMs, MAX_PAUSE_MS));
      }, pauseMs);
    };
    if (ids.size) askAfter(FIRST_PAUSE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#controller.abort();
  }
}
