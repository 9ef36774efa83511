// Loads data for one part of a page. A new request cancels the one before it.

export class Loader {
  static #generation = 0;
  /** @type {string | null} */
  #key = null;
  /** @type {AbortController | null} */
  #controller = null;

  /** The server's data has changed, so every loader of the page takes its next key for a new one. */
  static outdateAll() {
    Loader.#generation++;
  }

  /**
   * Does nothing if `key` is the one asked for last. Otherwise the earlier request is abandoned, and
   * neither of its callbacks will run, however late its reply.
   * @template T
   * @param {unknown} key Compared as JSON.
   * @param {(signal: AbortSignal) => Promise<T>} request
   * @param {(reply: T) => void} onReply
   * @param {(error: unknown) => void} [onFailure] After this, the same key loads again.
   */
  load(key, request, onReply, onFailure) {
    const text = JSON.stringify([Loader.#generation, key]);
    if (text === this.#key) return;
    this.cancel();
    this.#key = text;
    const { signal } = (this.#controller = new AbortController());
    request(signal).then(
      (reply) => {
        if (!signal.aborted) onReply(reply);
      },
      (error) => {
        if (signal.aborted) return;
        this.#key = null;
        onFailure?.(error);
      },
    );
  }

  cancel() {
    this.#controller?.abort();
    this.#key = null;
  }
}
