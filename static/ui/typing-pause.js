// Waits for a pause in the typing, so that a search is not made for each key.

const PAUSE_MS = 200;

export class TypingPause {
  #timer = 0;
  #onPause;

  /** @param {() => void} onPause */
  constructor(onPause) {
    this.#onPause = onPause;
  }

  get isWaiting() {
    return this.#timer !== 0;
  }

  restart() {
    this.cancel();
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.#onPause();
    }, PAUSE_MS);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }
}
