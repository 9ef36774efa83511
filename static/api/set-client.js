// The routes of many traces as one. Any request may have to wait for a merge.

import { MERGED_ID, traceOfSet } from "../logic/trace-set.js";
import { RequestError, requestJson, withParams } from "./request.js";
import { TraceClient } from "./trace-client.js";

/** @import { Address } from "./trace-client.js" */
/** @import { Params } from "./types.js" */

/** @typedef {{ merging: boolean, done: number, total: number }} Progress */

const POLL_MS = 400;
/** A browser opens six connections to a server. If a merge held them all, no progress would come. */
const MAX_RUNNING_REQUESTS = 4;

export class SetClient extends TraceClient {
  #path;
  #choice;
  #overrides;
  #selection;
  #onProgress;
  #pendingCount = 0;
  #isPolling = false;
  #leaving = new AbortController();
  /** @type {((value?: unknown) => void)[]} Each lets a queued request start. */
  #queue = [];

  /** @type {(revision: string) => void} Gets the `set_revision` of each query's reply. */
  onRevision = () => {};

  /**
   * @param {Address} address
   * @param {object} options
   * @param {Params} options.choice
   * @param {Params} options.selection That of the first view, whose merge the opening then shares.
   * @param {(progress: Progress | null) => void} options.onProgress Gets null once nothing waits.
   */
  constructor(address, { choice, selection, onProgress }) {
    super(address);
    const { base, signature, overrides } = address;
    this.#path = `${base}/api/v1/traces/${MERGED_ID}`;
    this.#choice = signature ? choice.concat([["signature", signature]]) : choice;
    this.#overrides = overrides;
    this.#selection = selection;
    this.#onProgress = onProgress;
    // A browser may keep a page that was left, with its requests, and the merge would go on.
    addEventListener("pagehide", () => this.#pendingCount > 0 && this.#leaving.abort());
    addEventListener("pageshow", () => this.#leaving.signal.aborted && location.reload());
  }

  /**
   * Describes the set as it is now.
   * @override
   * @param {Params} [selection] By default the last one that it was described for.
   * @param {AbortSignal} [signal]
   */
  async resolve(selection = this.#selection, signal) {
    const url = withParams(this.#path, [...selection, ...this.#choice]);
    const trace = traceOfSet(await this.#request(url, signal));
    this.#selection = selection;
    return trace;
  }

  /**
   * If no trace has the selection, the page still opens, so that it can be changed.
   * @override
   */
  async open() {
    try {
      return await this.resolve();
    } catch (error) {
      if (!(error instanceof RequestError && [400, 422].includes(error.status))) throw error;
      return this.resolve(this.#overrides);
    }
  }

  /** @override */
  async checkPresent() {
    await this.resolve();
  }

  /**
   * @override
   * @type {TraceClient["url"]}
   */
  url(route, params) {
    return withParams(`${this.#path}/${route}`, [...params, ...this.#choice]);
  }

  /**
   * @override
   * @param {string} route
   * @param {Params} params
   * @param {AbortSignal} [signal]
   */
  async query(route, params, signal) {
    const reply = await this.#request(this.url(route, params), signal);
    this.onRevision(reply.set_revision);
    return reply;
  }

  /**
   * @param {string} url
   * @param {AbortSignal} [signal]
   */
  async #request(url, signal) {
    this.#pendingCount++;
    this.#pollProgress();
    if (this.#pendingCount > MAX_RUNNING_REQUESTS) await new Promise((start) => this.#queue.push(start));
    try {
      const signals = [this.#leaving.signal].concat(signal ?? []);
      return await requestJson(url, { signal: AbortSignal.any(signals), hasNoTimeout: true });
    } finally {
      this.#queue.shift()?.();
      if (--this.#pendingCount === 0) this.#onProgress(null);
    }
  }

  async #pollProgress() {
    if (this.#isPolling) return;
    this.#isPolling = true;
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (!this.#pendingCount) break;
      // The request that waits reports a failing server.
      const progress = await requestJson(this.url("progress", [])).catch(() => null);
      // Another replica may have answered, so what is shown stays until the wait is over.
      if (this.#pendingCount && progress?.merging) this.#onProgress(progress);
    }
    this.#isPolling = false;
  }
}
