// The Methods tab: every method once, sorted and searched on the server.

import { Loader } from "../api/loader.js";
import { counted, formatCount } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { NO_SELECTION, SET_SORTS, toParams } from "../logic/state.js";
import { worded } from "../logic/words.js";
import { element } from "../ui/dom.js";
import { WindowedTable, sortHead } from "../ui/windowed-table.js";
import { openFrameMenu } from "./frame-menu.js";
import { methodLine, timeCells } from "./method-parts.js";
import { spreadCells } from "./set-parts.js";
import { Status } from "./status.js";

/** @import { Spread } from "../api/set-types.js" */
/** @import { MethodRow, Params } from "../api/types.js" */
/** @import { LoadPage } from "../logic/row-pages.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Session } from "./session.js" */

/** @typedef {MethodRow & { wholeNs: number, traceCount?: number }} Row */

/** @param {Session} session */
export function createView(session) {
  return new MethodsView(session);
}

class MethodsView {
  #session;
  #status;
  #loader = new Loader();
  /** @type {WindowedTable<Row>} */
  #table = new WindowedTable({
    id: "methods",
    label: worded("Methods", "Sections"),
    heads: () => this.#heads(),
    row: (method) => this.#row(method),
    onSelect: (method, byKey) => this.#select(method, byKey ? "move" : undefined),
    onFailure: (error) => {
      this.#loader.cancel();
      this.#status.fail(error);
    },
  });
  /** @type {State | null} That of the last update, or null if the tab was not in view. */
  #earlier = null;
  /** @type {string | null} The last selected method that was not among the loaded rows. */
  #sought = null;
  /** The latest list. A search's first step may come before it has loaded. */
  #loading = Promise.resolve(false);

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#status = new Status(session);
    this.element = element("div", {}, this.#table.element, this.#status.element);
  }

  update() {
    const { state, query } = this.#session;
    const earlier = this.#earlier;
    this.#earlier = state;
    if (state.method !== earlier?.method && !this.#markSelection()) this.#sought = state.method;
    const isNewList = earlier && (state.sort !== earlier.sort || state.search !== earlier.search);
    const params = query.concat(toParams({ sort: this.#sort() }));
    const place = isNewList ? "top" : state === earlier ? "same" : "selection";
    this.#status.load(
      this.#loader,
      [params, this.#sought],
      () => (this.#loading = this.#table.show(this.#pagesOf(params), place)),
      () => {
        if (this.#session.state.method !== state.method) this.#markSelection();
        if (!this.#table.count) this.#status.empty();
      },
    );
  }

  leave() {
    this.#loader.cancel();
    this.#table.cancel();
    this.#earlier = null;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    return this.#table.onKey(event);
  }

  /** @param {1 | -1} step */
  async findNext(step) {
    if (!(await this.#loading.catch(() => false))) return;
    const { selectedIndex: at, count } = this.#table;
    this.#table.moveTo(((at < 0 ? Math.min(step, 0) : at + step) + count) % count || 0);
  }

  #sort() {
    const { state, trace } = this.#session;
    const lacksCalls = state.sort === "calls" && !this.#hasCalls();
    const lacksSpread = !trace.set && SET_SORTS.some((sort) => sort === state.sort);
    return lacksCalls || lacksSpread ? "self" : state.sort;
  }

  #hasCalls() {
    return this.#session.trace.mode !== "sampled";
  }

  /**
   * @param {Params} params
   * @returns {LoadPage<Row>}
   */
  #pagesOf(params) {
    const { client, state } = this.#session;
    return async (offset, limit, signal) => {
      const page = toParams({ offset, limit, locate: state.method });
      const reply = await client.query("methods", params.concat(page), signal);
      const { total_ns: wholeNs, trace_count: traceCount } = reply;
      return {
        items: reply.methods.map((method) => ({ ...method, wholeNs, traceCount })),
        count: reply.method_count,
        selected: reply.located_offset,
      };
    };
  }

  #heads() {
    /** @type {(sort: State["sort"], label: string, attributes: Record<string, string | number>) => HTMLElement} */
    const head = (sort, label, attributes) => {
      const order = sort === "name" ? "ascending" : "descending";
      const onclick = () => this.#session.update({ sort });
      return sortHead(label, sort === this.#sort() ? order : null, onclick, attributes);
    };
    const name = head("name", worded("Method", "Section"), { class: "wide" });
    const count = counted(this.#table.count, worded("method", "section"));
    name.append(element("span", { class: "row-count" }, count));
    const spreadHeads = [
      head("traces", "Traces", { class: "number spread", title: "The share of traces that have it" }),
      head("p50", "P50", { class: "number spread", title: "Its median total time in those" }),
      head("p90", "P90", { class: "number spread", title: "It takes longer in a tenth of those" }),
      element("th", { scope: "col", class: "number spread" }, "Slowest"),
    ];
    return [
      head("self", "Self", { colspan: 2, class: "pair" }),
      head("total", "Total", { colspan: 2, class: "pair" }),
      this.#hasCalls() && head("calls", worded("Calls", "Count"), { class: "number calls" }),
      ...(this.#session.trace.set ? spreadHeads : []),
      name,
    ];
  }

  /** @param {Row} method */
  #row(method) {
    /** @param {MouseEvent} event */
    const oncontextmenu = (event) => {
      event.preventDefault();
      this.#select(method);
      openFrameMenu(this.#session, method, null, event);
    };
    return element(
      "tr",
      { oncontextmenu },
      timeCells(method.self_ns, method.wholeNs),
      timeCells(method.total_ns, method.wholeNs),
      this.#hasCalls() && element("td", { class: "number calls" }, formatCount(method.calls ?? 0)),
      this.#spreadCells(method),
      element("td", { class: "fitted" }, methodLine(method)),
    );
  }

  /** @param {Row} method */
  #spreadCells(method) {
    if (!method.traceCount) return [];
    const view = { method: methodId(method) };
    const cells = spreadCells(this.#session, /** @type {Spread} */ (method), method.traceCount, view);
    for (const cell of cells) cell.classList.add("spread");
    // The table is one stop for Tab. The details pane has the same link.
    cells.at(-1)?.querySelector("a")?.setAttribute("tabindex", "-1");
    return cells;
  }

  /** @returns {boolean} False if the selected method is not among the loaded rows. */
  #markSelection() {
    const { method } = this.#session.state;
    const index = this.#table.findIndex((row) => methodId(row) === method);
    this.#table.select(index);
    return index >= 0 || !method;
  }

  /**
   * @param {MethodRow} method
   * @param {string} [gesture]
   */
  #select(method, gesture) {
    const id = methodId(method);
    if (id !== this.#session.state.method)
      this.#session.update({ ...NO_SELECTION, method: id }, gesture);
  }
}
