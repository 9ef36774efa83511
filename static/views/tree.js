// The Tree tab: the merged call tree as a table. The server works out which rows the open ones show.

import { Loader } from "../api/loader.js";
import { CallTree } from "../logic/call-tree.js";
import { formatCount } from "../logic/format.js";
import { flameParams, timeShown } from "../logic/selection.js";
import { toParams } from "../logic/state.js";
import { TreeRow } from "../logic/tree-row.js";
import { worded } from "../logic/words.js";
import { element } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { WindowedTable } from "../ui/windowed-table.js";
import { openFrameMenu } from "./frame-menu.js";
import { matchFinder } from "./match-finder.js";
import { methodLine, timeCells } from "./method-parts.js";
import { Status } from "./status.js";

/** @import { Params } from "../api/types.js" */
/** @import { Session } from "./session.js" */

/** The path to open at first is chosen from a flame graph of this size. */
const FIRST_PATH = { width: 50, rows: 32 };
const MOVING_KEYS = /^(Arrow|Page|Home$|End$)/;

/** @param {Session} session */
export function createView(session) {
  return new TreeView(session);
}

class TreeView {
  #session;
  #status;
  #findMatch;
  #loader = new Loader();
  /** @type {WindowedTable<TreeRow>} */
  #table = new WindowedTable({
    id: "tree",
    label: worded("Call tree", "Section tree"),
    role: "treegrid",
    heads: () => this.#heads(),
    row: (row) => this.#row(row),
    onKey: (event) => this.onKey(event),
    onSelect: (row, byKey) => this.#select(row, row.openKeys, byKey ? "move" : undefined),
    onOpen: (row) => this.#toggle(row),
    onFailure: (error) => {
      this.#loader.cancel();
      this.#status.fail(error);
    },
  });
  /** Those of the last load. Empty while another tab is shown. */
  #paramsText = "";
  /** The open rows and the selection at the last update. */
  #choice = "";
  /** Incremented when those need other rows than are shown. */
  #revision = 0;
  /** @type {KeyboardEvent[] | null} While rows load, the keys that are meant for those rows. */
  #waitingKeys = null;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#status = new Status(session);
    this.#findMatch = matchFinder(session);
    /** @type {HTMLElement} */
    this.element = element("div", { class: "tree" }, this.#table.element, this.#status.element);
  }

  update() {
    const { trace, state } = this.#session;
    const { openKeys, key, method } = state;
    const choice = JSON.stringify([openKeys, key, method]);
    if (choice !== this.#choice && !this.#markSelection()) this.#revision++;
    this.#choice = choice;
    const params = flameParams(trace, state);
    this.#status.load(
      this.#loader,
      [params, this.#revision],
      (signal) => this.#load(params, signal),
      (tree) => this.#onLoad(tree),
    );
  }

  leave() {
    this.#loader.cancel();
    this.#table.cancel();
    this.#paramsText = "";
    this.#waitingKeys = null;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean}
   */
  onKey(event) {
    const { key } = event;
    if (this.#waitingKeys && MOVING_KEYS.test(key)) return this.#waitingKeys.push(event) > 0;
    const row = this.#table.at(this.#table.selectedIndex);
    if (!row || (key !== "ArrowRight" && key !== "ArrowLeft")) return this.#table.onKey(event);
    if (row.isOpen === (key === "ArrowLeft")) this.#toggle(row);
    else this.#table.moveTo(row.isOpen ? row.place + 1 : row.parentPlace);
    return true;
  }

  /** @param {1 | -1} step */
  findNext(step) {
    this.#findMatch(step, ({ method, key }) =>
      this.#session.update({ method, key, callNs: null }, "find"),
    );
  }

  /**
   * @param {Params} params
   * @param {AbortSignal} signal
   * @returns {Promise<CallTree | null>} One of the pages.
   */
  async #load(params, signal) {
    const { client, state } = this.#session;
    const { key, method } = state;
    /** @type {(extra: Parameters<typeof toParams>[0], signal: AbortSignal) => Promise<CallTree>} */
    const query = async (extra, signal) => {
      const reply = await client.query("flame", params.concat(toParams(extra)), signal);
      return new CallTree(reply, timeShown(reply.clock));
    };
    const isSameTree = String(params) === this.#paramsText;
    this.#paramsText = String(params);
    const waitingKeys = (this.#waitingKeys = [...(this.#waitingKeys ?? [])]);
    /** @type {CallTree | null} */
    let page = null;
    try {
      const opensFirstPath = !state.openKeys.length && !key && !method && !state.inverted;
      const open = opensFirstPath ? (await query(FIRST_PATH, signal)).firstOpenKey() : state.openKeys;
      signal.throwIfAborted();
      await this.#table.show(async (offset, limit, signal) => {
        page = await query({ width: 0, open, select: key, method, offset, limit }, signal);
        return TreeRow.pageOf(page, offset, limit);
      }, key || method ? "selection" : isSameTree ? "same" : "top");
    } catch (error) {
      if (this.#waitingKeys === waitingKeys) this.#waitingKeys = null;
      throw error;
    }
    return page;
  }

  /** @param {CallTree | null} tree */
  #onLoad(tree) {
    const waitingKeys = this.#waitingKeys ?? [];
    this.#waitingKeys = null;
    this.element.style.setProperty("--deepest", String(tree?.reply.table?.max_depth || 1));
    this.#session.pick(tree?.describe(tree.reply.selected ?? -1) ?? null);
    if (!this.#table.count) this.#status.empty();
    for (const event of waitingKeys) this.onKey(event);
  }

  #heads() {
    const { state, trace } = this.#session;
    const first = state.inverted ? `Self, by ${worded("caller", "parent")}` : "Total";
    return [
      element("th", { colspan: 2, class: "pair" }, first),
      !state.inverted && element("th", { colspan: 2, class: "pair" }, "Self"),
      trace.mode !== "sampled" && element("th", { class: "number calls" }, worded("Calls", "Count")),
      element(
        "th",
        { class: "wide" },
        worded("Method", "Section"),
        state.inverted && worded(", then its callers", ", then its parents"),
      ),
    ];
  }

  /** @param {TreeRow} row */
  #row(row) {
    const { tree, index, frame } = row;
    const { nodes, reply } = tree;
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      if (!row.canOpen) return;
      event.preventDefault();
      this.#toggle(row);
    };
    /** @param {MouseEvent} event */
    const oncontextmenu = (event) => {
      event.preventDefault();
      this.#select(row, row.openKeys);
      openFrameMenu(this.#session, frame, tree.describe(index), event);
    };
    const twisty = element(
      "span",
      { class: "twisty", onclick, ondblclick: (event) => event.preventDefault() },
      row.canOpen && icon("chevron"),
    );
    const name = element("div", { class: "tree-name" }, twisty, methodLine(frame));
    name.style.setProperty("--depth", String(nodes.depth[index]));
    return element(
      "tr",
      {
        class: reply.matches && (frame.match ? "match" : "dimmed"),
        "aria-level": nodes.depth[index] + 1,
        "aria-expanded": row.canOpen ? row.isOpen : null,
        oncontextmenu,
      },
      timeCells(tree.totalNs(index), reply.total_ns),
      this.#session.state.inverted ? [] : timeCells(tree.selfNs(index), reply.total_ns),
      nodes.calls && element("td", { class: "number calls" }, formatCount(nodes.calls[index])),
      element("td", {}, name),
    );
  }

  /** @returns {boolean} False if the state's rows or its selection must be loaded first. */
  #markSelection() {
    const { openKeys, key } = this.#session.state;
    const row = this.#table.at(this.#table.findIndex((each) => each.key === key));
    if (!row || !this.#paramsText || this.#waitingKeys || String(openKeys) !== String(row.openKeys))
      return false;
    this.#table.select(row.place);
    this.#session.pick(row.tree.describe(row.index));
    return true;
  }

  /**
   * @param {TreeRow} row
   * @param {number[]} openKeys
   * @param {string} [gesture]
   */
  #select({ frame, key }, openKeys, gesture) {
    this.#session.update({ method: frame.id, key, callNs: null, openKeys }, gesture);
  }

  /** @param {TreeRow} row It is selected too, since a selection below it would keep it open. */
  #toggle(row) {
    if (row.canOpen) this.#select(row, row.toggledKeys(), "move");
  }
}
