// The routes of one stored trace.

import { RequestError, requestJson, withParams } from "./request.js";

/** @import { FindingsReply } from "./answer-types.js" */
/** @import { FlameReply, FramesReply, MethodReply, MethodsReply, Params, StateTimes, TimelineReply, Trace, TracksReply } from "./types.js" */

/** @typedef {{ flame: FlameReply, timeline: TimelineReply, methods: MethodsReply, method: MethodReply, findings: FindingsReply }} Replies */
/** @typedef {{ tracks: TracksReply, asynchronous: TimelineReply, frames: FramesReply, states: StateTimes & { unknown_ns: number } }} TimelineParts */

/**
 * @typedef {object} Address
 * @property {string} base The server's path prefix.
 * @property {string} id An ID or "latest".
 * @property {string[]} labels `key=value` filters for "latest".
 * @property {string | null} signature
 * @property {Params} overrides The app, the source and the mode, where the user has set them.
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
    const trace = /** @type {Trace} */ (await requestJson(url));
    // A system trace also lists the threads that only its other sources have.
    return { ...trace, threads: trace.threads.filter(({ records }) => records > 0) };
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

  /** Rejects if the trace that was opened can no longer be read. */
  async checkPresent() {
    await requestJson(withParams(this.#path, this.#credentials));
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
   * @template {keyof TimelineParts} Part
   * @param {Part} part
   * @param {Params} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<TimelineParts[Part]>}
   */
  timelinePart(part, params, signal) {
    /** @type {Params[number]} */
    const choice = part === "tracks" ? ["tracks", true] : ["part", part];
    return /** @type {Promise<any>} */ (this.query("timeline", [choice, ...params], signal));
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
