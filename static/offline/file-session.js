// The viewer's session, kept to the states that a file has the numbers for.

import { withParams } from "../api/request.js";
import { parseState, stateParams } from "../logic/state.js";
import { traceOfSet } from "../logic/trace-set.js";
import { useWordsFor } from "../logic/words.js";
import { Session } from "../views/session.js";
import { FileClient } from "./file-client.js";

/** @import { State } from "../logic/state.js" */
/** @import { TraceData } from "./file-client.js" */

/** @type {State["tab"][]} */
export const FILE_TABS = ["flame", "methods", "summary"];

/** The numbers have the export's range and filters already, so the state adds none. */
const NO_FILTERS = {
  ...{ range: null, fromNs: null, toNs: null, transforms: [], categories: [] },
  ...{ hideIdle: false, hideAssumed: false, inverted: false, overrides: [] },
};

export class FileSession extends Session {
  /** @param {TraceData} data */
  constructor(data) {
    const client = new FileClient(data);
    const info = { ...data.info, title: data.title ?? "Trace" };
    const trace = "trace_count" in info ? traceOfSet(/** @type {any} */ ({ ...info, url: "", label_keys: [] })) : info;
    useWordsFor(trace.source);
    super(client, { ...trace, threads: trace.threads.filter(({ records }) => records > 0) }, false);
    this.data = data;
    this.file = client;
    // Like the viewer, it opens on the main thread, unless the export has named its threads.
    const [whole, first = whole] = client.views;
    this.firstThreads = (data.threads.length ? whole : first).threads;
    const search = location.search ? this.state.search : (data.search ?? "");
    this.state = { ...this.state, ...this.#confine({ ...this.state, search }) };
    try {
      history.replaceState(null, "", withParams(location.pathname, stateParams(this.state)));
    } catch {
      // A preview that shows the file in a frame may give it no address of its own.
    }
  }

  /** That of the chosen threads. */
  get view() {
    return this.file.viewOf(this.state.threads) ?? this.file.views[0];
  }

  /**
   * @override
   * @param {Partial<State>} change
   * @param {string} [gesture]
   */
  update(change, gesture) {
    super.update(this.#confine(change), gesture);
  }

  /**
   * A link needs a path, a method or a search that the file's flame graph can show.
   * @override
   * @param {string} query
   */
  hrefOf(query) {
    const place = parseState(query);
    const { key, method, search, threads } = place;
    const isOnlyThread = this.data.views.length === 1 && String(this.data.findings.thread?.id) === threads[0];
    const view = isOnlyThread || !threads.length ? this.view : this.file.viewOf(threads);
    const source = new URLSearchParams(query).get("source") ?? this.data.info.sources?.[0];
    const isInFile = method || search || (key && view?.flame.nodes.key.includes(key));
    if (!view || !isInFile || place.tab !== "flame" || (source && source !== this.trace.source)) return null;
    return withParams(location.pathname, stateParams({ ...place, ...this.#confine(place) }));
  }

  /**
   * @param {Partial<State>} change
   * @returns {Partial<State>}
   */
  #confine(change) {
    const { tab, threads } = change;
    return {
      ...change,
      ...NO_FILTERS,
      clock: this.data.views[0].flame.clock,
      ...(tab && !FILE_TABS.includes(tab) && { tab: "flame" }),
      ...(threads && !this.file.viewOf(threads) && { threads: this.firstThreads }),
      // The findings are about these.
      ...(tab === "summary" && { threads: this.firstThreads }),
    };
  }
}
