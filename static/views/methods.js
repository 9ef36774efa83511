// The Methods tab: every method once, sorted on the server.

import { Loader } from "../api/loader.js";
import { counted, formatCount } from "../logic/format.js";
import { methodId } from "../logic/names.js";
import { NO_SELECTION, toParams } from "../logic/state.js";
import { element, fill } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openFrameMenu } from "./frame-menu.js";
import { Grid } from "./grid.js";
import { methodLine, timeCells } from "./method-parts.js";
import { Status } from "./status.js";

/** @import { MethodRow, MethodsReply } from "../api/types.js" */
/** @import { State } from "../logic/state.js" */
/** @import { Session } from "./session.js" */

const PAGE_SIZE = 200;

/** @param {Session} session */
export function createView(session) {
  return new MethodsView(session);
}

class MethodsView {
  #session;
  #status;
  #grid = new Grid("methods", "grid", "Methods");
  #footer = element("div", { class: "grid-footer row muted" });
  #loader = new Loader();
  #limit = PAGE_SIZE;
  /** @type {MethodRow[]} */
  #methods = [];

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#status = new Status(session);
    this.#grid.element.append(this.#footer);
    this.element = element("div", {}, this.#grid.element, this.#status.element);
  }

  update() {
    const { client, query } = this.#session;
    const params = query.concat(toParams({ sort: this.#sort(), limit: this.#limit }));
    this.#status.load(
      this.#loader,
      params,
      (signal) => client.query("methods", params, signal),
      (reply) => {
        this.#render(reply);
        if (!reply.method_count) this.#status.empty();
      },
    );
    this.#markSelection();
  }

  leave() {
    this.#loader.cancel();
  }

  /** @param {KeyboardEvent} event */
  onKey({ key }) {
    const index = this.#grid.indexAfter(key);
    if (index !== null) this.#select(this.#methods[index], "move");
    return index !== null;
  }

  /** @param {1 | -1} step */
  findNext(step) {
    const at = this.#grid.selectedIndex;
    const method = this.#methods.at(
      at < 0 ? Math.min(step, 0) : (at + step) % this.#methods.length,
    );
    if (method) this.#select(method, "find");
  }

  #sort() {
    const { state, trace } = this.#session;
    return state.sort === "calls" && trace.mode === "sampled" ? "self" : state.sort;
  }

  /** @param {MethodsReply} reply */
  #render({ methods, method_count, total_ns }) {
    this.#methods = methods;
    const hasCalls = methods.some(({ calls }) => calls !== null);
    const heads = [
      this.#head("self", "Self", { colspan: 2, class: "pair" }),
      this.#head("total", "Total", { colspan: 2, class: "pair" }),
      hasCalls && this.#head("calls", "Calls", { class: "number" }),
      this.#head("name", "Method", { class: "wide" }),
    ];
    this.#grid.show(
      heads,
      methods.map((method) => this.#row(method, total_ns)),
    );
    const more = element(
      "button",
      { class: "link", "data-focus": "more", onclick: () => this.#showMore() },
      "Show more",
    );
    const count = counted(method_count, "method");
    fill(
      this.#footer,
      methods.length < method_count ? [`${formatCount(methods.length)} of ${count}`, more] : count,
    );
    this.#markSelection();
  }

  /**
   * @param {State["sort"]} sort
   * @param {string} label
   * @param {Record<string, string | number>} attributes
   */
  #head(sort, label, attributes) {
    const order = sort === "name" ? "ascending" : "descending";
    const onclick = () => {
      this.#grid.element.scrollTop = 0;
      this.#session.update({ sort });
    };
    const button = element(
      "button",
      { class: "sort", "data-focus": sort, onclick },
      label,
      icon("chevron"),
    );
    return element(
      "th",
      { ...attributes, "aria-sort": sort === this.#sort() ? order : null },
      button,
    );
  }

  /**
   * @param {MethodRow} method
   * @param {number} wholeNs
   */
  #row(method, wholeNs) {
    /** @param {MouseEvent} event */
    const oncontextmenu = (event) => {
      event.preventDefault();
      this.#select(method);
      openFrameMenu(this.#session, method, null, event);
    };
    return element(
      "tr",
      { onclick: () => this.#select(method), oncontextmenu },
      timeCells(method.self_ns, wholeNs),
      timeCells(method.total_ns, wholeNs),
      method.calls !== null && element("td", { class: "number" }, formatCount(method.calls)),
      element("td", { class: "fitted" }, methodLine(method)),
    );
  }

  #showMore() {
    this.#limit *= 2;
    this.update();
  }

  #markSelection() {
    this.#grid.select(
      this.#methods.findIndex((method) => methodId(method) === this.#session.state.method),
    );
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
