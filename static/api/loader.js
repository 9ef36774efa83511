// Keeps one part of a page loading only what was asked for last.

export class Loader {
  /** @type {string | null} */
  #key = null;
  /** @type {AbortController | null} */
  #controller = null;

  /**
   * Does nothing if `key` is the one asked for last. Otherwise the earlier request is abandoned, and
   * neither of its callbacks will run, however late its reply.
   * @template T
   * @param {unknown} key Compared as JSON.
   * @param {(signal: AbortSignal) => Promise<T>} request
   * @param {(reply: T) => void} onReply
   * @param {(error: unknown) => void} onFailure After this, the same key loads again.
   */
  load(key, request, onReply, onFailure) {
    const text = JSON.stringify(key);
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
        onFailure(error);
      },
    );
  }

  cancel() {
    this.#controller?.abort();
    this.#key = null;
  }
}
