// The routes of one stored trace.

import { RequestError, requestJson, withParams } from "./request.js";

/** @import { FindingsReply } from "./answer-types.js" */
/** @import { FlameReply, MethodReply, MethodsReply, Params, TimelineReply, Trace, TracksReply } from "./types.js" */

/** @typedef {{ flame: FlameReply, timeline: TimelineReply, methods: MethodsReply, method: MethodReply, findings: FindingsReply }} Replies */

/**
 * @typedef {object} Address
 * @property {string} base The server's path prefix.
 * @property {string} id An ID or "latest".
 * @property {string[]} labels `key=value` filters for "latest".
 * @property {string | null} signature
 * @property {Params} overrides Of the guesses at the app and the mode.
 */

export class TraceClient {
  #address;
  /** @type {Params} */
  #credentials = [];
  #path;

  /** Called when a signed "latest" has moved on to a newer trace. */
  onSuperseded = () => {};

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#path = this.#pathOf(address.id);
  }

  /** Fetches what the address stands for now. */
  async resolve() {
    const url = withParams(this.#pathOf(this.#address.id), [
      ...this.#addressParams(),
      ...this.#address.overrides,
    ]);
    return /** @type {Trace} */ (await requestJson(url));
  }

  /** Resolves the address, and keeps every later query to that trace. */
  async open() {
    const trace = await this.resolve();
    const { id, signature } = this.#address;
    if (!signature) this.#path = this.#pathOf(trace.id);
    else this.#credentials = this.#addressParams();
    if (signature && id === "latest") this.#credentials.push(["at", trace.id]);
    return trace;
  }

  /**
   * @param {string} route
   * @param {Params} params
   */
  url(route, params) {
    return withParams(`${this.#path}/${route}`, [...params, ...this.#credentials]);
  }

  /**
   * @template {keyof Replies} Route
   * @param {Route} route
   * @param {Params} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<Replies[Route]>}
   */
  async query(route, params, signal) {
    try {
      return await requestJson(this.url(route, params), { signal });
    } catch (error) {
      if (error instanceof RequestError && error.code === "latest_changed") this.onSuperseded();
      throw error;
    }
  }

  /**
   * @param {Params} params
   * @param {AbortSignal} signal
   * @returns {Promise<TracksReply>}
   */
  tracks(params, signal) {
    return requestJson(this.url("timeline", [["tracks", true], ...params]), { signal });
  }

  /** @param {string} id */
  #pathOf(id) {
    return `${this.#address.base}/api/v1/traces/${encodeURIComponent(id)}`;
  }

  #addressParams() {
    const { labels, signature } = this.#address;
    /** @type {Params} */
    const params = labels.map((label) => ["label", label]);
    if (signature) params.push(["signature", signature]);
    return params;
  }
}
