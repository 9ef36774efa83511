// One open trace or set: its state, kept in step with the URL, and the frame that is picked in it.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { SetClient } from "../api/set-client.js";
import { TraceClient } from "../api/trace-client.js";
import { queryParams } from "../logic/selection.js";
import { changeState, parseState, stateParams, toParams } from "../logic/state.js";
import { CHOICE_PARAMS, MERGED_ID, choiceIn, mergeParams, pagePath } from "../logic/trace-set.js";
import { useWordsFor } from "../logic/words.js";
import { applyTheme } from "../ui/dom.js";
import { showMergeProgress } from "./merge-progress.js";
import { keepSetDescribed } from "./set-description.js";

/** @import { Params, Trace } from "../api/types.js" */
/** @import { Coverage } from "../logic/coverage.js" */
/** @import { Picked } from "../logic/scene.js" */
/** @import { State } from "../logic/state.js" */

/**
 * What a chart needs of its page. The comparison page has this much, but no single trace.
 * @typedef {Pick<Session, "state" | "embedded" | "update" | "refresh">
 *   & Partial<Pick<Session, "trace" | "coverage" | "pick">>} ViewSession
 */

/** The parameters that say which trace to show, and not how. */
const ADDRESS_PARAMS = [...CHOICE_PARAMS, "signature"];

export class Session {
  state = parseState(location.search);
  /** @type {Picked | null} What the tab in view knows of the selection. */
  picked = null;
  /** @type {Coverage | null} That of the chosen profile, once it is loaded. */
  coverage = null;
  /** @type {(() => void)[]} */
  #stateListeners = [];
  /** @type {(() => void)[]} */
  #pickListeners = [];
  /** @type {string | undefined} */
  #lastGesture;

  /** @param {{ embedded: boolean }} options */
  static async open({ embedded }) {
    const params = new URLSearchParams(location.search);
    const state = parseState(location.search);
    const { theme, overrides } = state;
    applyTheme(theme);
    const address = {
      base: page.base,
      id: page.traceId,
      labels: params.getAll("label"),
      signature: params.get("signature"),
      overrides,
    };
    const client =
      page.traceId === MERGED_ID
        ? new SetClient(address, {
            choice: choiceIn(location.search),
            selection: mergeParams(state),
            onProgress: showMergeProgress,
          })
        : new TraceClient(address);
    const trace = await client.open();
    useWordsFor(trace.source);
    const session = new Session(client, trace, embedded);
    if (client instanceof SetClient) keepSetDescribed(session, client);
    return session;
  }

  /**
   * @param {TraceClient} client
   * @param {Trace} trace
   * @param {boolean} embedded
   */
  constructor(client, trace, embedded) {
    this.client = client;
    this.trace = trace;
    this.embedded = embedded;
    addEventListener("popstate", () => {
      this.state = parseState(location.search);
      this.#lastGesture = undefined;
      this.refresh();
    });
  }

  /** The API's parameters for the numbers in view. */
  get query() {
    return queryParams(this.trace, this.state);
  }

  /** A link to this view of this very trace. It holds no credential. */
  get link() {
    return page.publicUrl + pagePath("t", this.trace, stateParams(this.state));
  }

  /**
   * The address of another view of this trace.
   * @param {string} query Its state.
   * @returns {string | null} Null if it cannot be shown.
   */
  hrefOf(query) {
    const params = [...new URLSearchParams(query), ...toParams({ profile: this.state.profile })];
    return page.base + pagePath("t", this.trace, params);
  }

  /**
   * @param {Partial<State>} change
   * @param {string} [gesture] Changes in a row with the same gesture are one step for Back.
   */
  update(change, gesture) {
    const state = changeState(this.state, change);
    const url = urlOf(state);
    if (url === urlOf(this.state)) return;
    this.state = state;
    // A frame's history is its host page's too, so an embed adds nothing to it.
    const replace = this.embedded || (gesture !== undefined && gesture === this.#lastGesture);
    this.#lastGesture = gesture;
    this.refresh();
    history[replace ? "replaceState" : "pushState"](null, "", url);
  }

  /** Updates every part of the page from the state. That also retries whatever failed to load. */
  refresh() {
    applyTheme(this.state.theme);
    for (const listener of this.#stateListeners) listener();
  }

  /** @param {() => void} listener Called now, and after every change. */
  subscribe(listener) {
    this.#stateListeners.push(listener);
    listener();
  }

  /** @param {Picked | null} picked */
  pick(picked) {
    if (picked === this.picked) return;
    this.picked = picked;
    for (const listener of this.#pickListeners) listener();
  }

  /** @param {() => void} listener */
  subscribeToPicked(listener) {
    this.#pickListeners.push(listener);
  }
}

/** @param {State} state */
function urlOf(state) {
  /** @type {Params} */
  const address = [...new URLSearchParams(location.search)].filter(([name]) =>
    ADDRESS_PARAMS.includes(name),
  );
  return withParams(location.pathname, [...address, ...stateParams(state)]);
}
