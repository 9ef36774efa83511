// The Tree tab: the merged call tree as a table, loaded as its rows are opened.

import { Loader } from "../api/loader.js";
import { CallTree } from "../logic/call-tree.js";
import { counted, formatCount } from "../logic/format.js";
import { timeShown } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/toast.js";
import { openFrameMenu } from "./frame-menu.js";
import { Grid } from "./grid.js";
import { methodLine, timeCells } from "./method-parts.js";
import { Status } from "./status.js";

/** @import { Session } from "./session.js" */

/** The width of the picture in which methods are looked for; narrower paths are passed over. */
const SEARCH_WIDTH_PX = 4096;
/** The same for the path that is open at first. */
const FIRST_PATH = { width: 50, rows: 32 };

/** @param {Session} session */
export function createView(session) {
  return new TreeView(session);
}

class TreeView {
  #session;
  #status;
  #grid = new Grid("tree", "treegrid", "Call tree");
  #loader = new Loader();
  /** @type {Set<number>} */
  #open = new Set();
  /** @type {CallTree | null} */
  #tree = null;
  /** The settings that the open keys belong to. */
  #openFor = "";
  /** Goes up when the rows must be loaded again. */
  #revision = 0;
  /** The selection that was looked for last. */
  #sought = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#status = new Status(session);
    /** @type {HTMLElement} */
    this.element = element("div", { class: "tree" }, this.#grid.element, this.#status.element);
  }

  update() {
    const { key, method } = this.#session.state;
    const sought = JSON.stringify([key, method]);
    if (method && sought !== this.#sought && !this.#hasRow(key)) this.#revision++;
    this.#sought = sought;
    this.#status.load(
      this.#loader,
      [this.#params(), this.#revision],
      (signal) => this.#load(signal),
      (tree) => {
        this.#tree = tree;
        for (const index of tree.nodes.parent)
          if (index >= 0) this.#open.add(tree.nodes.key[index]);
        this.#render(tree);
        if (!tree.size) this.#status.empty();
      },
    );
    this.#markSelection();
  }

  leave() {
    this.#loader.cancel();
    this.#tree = null;
  }

  /** @param {KeyboardEvent} event */
  onKey({ key, target }) {
    const tree = this.#tree;
    if (!tree) return false;
    const at = this.#grid.selectedIndex;
    const isOpen = this.#open.has(tree.nodes.key[at]);
    let next = this.#grid.indexAfter(key);
    if (next !== null) {
      // A row of merged siblings cannot be selected.
      while (next >= 0 && next < tree.size && !tree.frame(next))
        next += key === "ArrowDown" ? 1 : -1;
      this.#select(next, "move");
    } else if (at < 0) return false;
    else if (key === "ArrowRight" && isOpen)
      this.#select(tree.nodes.parent[at + 1] === at ? at + 1 : at, "move");
    else if (key === "ArrowLeft" && !isOpen) this.#select(tree.nodes.parent[at], "move");
    else if (key === "ArrowRight" || key === "ArrowLeft") this.#toggle(at);
    else if (key === "Enter" && target instanceof HTMLTableElement) this.#toggle(at);
    else return false;
    return true;
  }

  /** @param {1 | -1} step */
  findNext(step) {
    attempt(async () => {
      const before = this.#session.state;
      const tree = await this.#query({ width: SEARCH_WIDTH_PX });
      const matches = [...tree.nodes.key.keys()].filter((index) => tree.frame(index)?.match);
      if (!matches.length || this.#session.state !== before) return;
      const at = matches.indexOf(tree.find(before.key));
      const index = matches.at(at < 0 ? Math.min(step, 0) : (at + step) % matches.length) ?? 0;
      this.#openAbove(tree, index);
      this.#session.update(
        { method: tree.frame(index)?.id, key: tree.nodes.key[index], callNs: null },
        "find",
      );
    });
  }

  /** @param {number | null} key */
  #hasRow(key) {
    return this.#tree !== null && this.#tree.find(key) >= 0;
  }

  /**
   * @param {CallTree} tree
   * @param {number} index
   */
  #openAbove(tree, index) {
    for (const key of tree.keysAbove(index)) this.#open.add(key);
  }

  #params() {
    return this.#session.query.concat(toParams({ inverted: this.#session.state.inverted || null }));
  }

  /**
   * @param {Parameters<typeof toParams>[0]} extra
   * @param {AbortSignal} [signal]
   */
  async #query(extra, signal) {
    const reply = await this.#session.client.query(
      "flame",
      this.#params().concat(toParams(extra)),
      signal,
    );
    return new CallTree(reply, timeShown(reply.clock));
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    const { state } = this.#session;
    const { key, method, inverted } = state;
    const openFor = JSON.stringify([inverted, state.threads, state.transforms, state.categories]);
    if (openFor !== this.#openFor) {
      const first = method || inverted ? null : await this.#query(FIRST_PATH, signal);
      this.#open = new Set(first?.firstOpenKeys());
      this.#openFor = openFor;
    }
    // The server finds a row only by its key, and only top-down.
    if (method && (!key || (inverted && !this.#hasRow(key)))) {
      const tree = await this.#query({ width: SEARCH_WIDTH_PX }, signal);
      this.#openAbove(tree, tree.findSelected(state));
    }
    return this.#query({ width: 0, open: [...this.#open], select: inverted ? null : key }, signal);
  }

  /** @param {CallTree} tree */
  #render(tree) {
    const { inverted } = this.#session.state;
    const heads = [
      element("th", { colspan: 2, class: "pair" }, inverted ? "Self, by caller" : "Total"),
      !inverted && element("th", { colspan: 2, class: "pair" }, "Self"),
      tree.nodes.calls && element("th", { class: "number" }, "Calls"),
      element("th", { class: "wide" }, inverted ? "Method, then its callers" : "Method"),
    ];
    const deepest = tree.nodes.depth.reduce((a, b) => Math.max(a, b), 1);
    this.element.style.setProperty("--deepest", String(deepest));
    this.#grid.show(
      heads,
      tree.nodes.key.map((_, index) => this.#row(tree, index)),
    );
    this.#markSelection();
  }

  /**
   * @param {CallTree} tree
   * @param {number} index
   */
  #row(tree, index) {
    const { nodes, reply } = tree;
    const frame = tree.frame(index);
    const opens = frame !== null && nodes.children[index] > 0;
    const twisty = element(
      "span",
      { class: "twisty", onclick: () => this.#toggle(index) },
      opens && icon("chevron"),
    );
    const label = frame
      ? methodLine(frame)
      : element("span", { class: "muted" }, counted(nodes.children[index], "more method"));
    const name = element("div", { class: "tree-name" }, twisty, label);
    name.style.setProperty("--depth", String(nodes.depth[index]));
    return element(
      "tr",
      {
        class: reply.matches && (frame?.match ? "match" : "dimmed"),
        "aria-level": nodes.depth[index] + 1,
        "aria-expanded": opens ? nodes.parent[index + 1] === index : null,
        onclick: () => this.#select(index),
        ondblclick: (event) => twisty.contains(event.target) || this.#toggle(index),
        oncontextmenu: (event) => this.#onMenu(tree, index, event),
      },
      timeCells(nodes.width_ns[index], reply.total_ns),
      this.#session.state.inverted ? [] : timeCells(tree.selfNs(index), reply.total_ns),
      nodes.calls && element("td", { class: "number" }, formatCount(nodes.calls[index])),
      element("td", {}, name),
    );
  }

  #markSelection() {
    if (!this.#tree) return;
    const index = this.#tree.findSelected(this.#session.state);
    this.#grid.select(index);
    this.#session.pick(this.#tree.describe(index));
  }

  /**
   * @param {number} index
   * @param {string} [gesture]
   */
  #select(index, gesture) {
    const frame = this.#tree?.frame(index);
    if (frame)
      this.#session.update(
        { method: frame.id, key: this.#tree?.nodes.key[index], callNs: null },
        gesture,
      );
  }

  /** @param {number} index */
  #toggle(index) {
    const tree = this.#tree;
    if (!tree?.frame(index) || !tree.nodes.children[index]) return;
    const key = tree.nodes.key[index];
    if (!this.#open.delete(key)) this.#open.add(key);
    // A selection below the row would keep it open.
    this.#select(index, "move");
    this.#revision++;
    this.update();
  }

  /**
   * @param {CallTree} tree
   * @param {number} index
   * @param {MouseEvent} event
   */
  #onMenu(tree, index, event) {
    const picked = tree.describe(index);
    if (!picked) return;
    event.preventDefault();
    this.#select(index);
    openFrameMenu(this.#session, picked.frame, picked, event);
  }
}
