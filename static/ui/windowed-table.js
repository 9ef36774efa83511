// A table of any length. It holds only the rows in sight, and asks the server for them by page.
// Its styles are in css/table.css.

import { RowPages } from "../logic/row-pages.js";
import { clamp } from "../logic/viewport.js";
import { element, fill } from "./dom.js";
import { icon } from "./icons.js";

/** @import { LoadPage } from "../logic/row-pages.js" */
/** @import { Attributes, Child } from "./dom.js" */

const HEAD_PX = 26;
/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 10;
/** Browsers limit an element's height. A longer table scrolls by more than a pixel for each pixel. */
const MAX_HEIGHT_PX = 8_000_000;
/** While the scroll bar is dragged, pages are asked for at most this often. */
const LOAD_DELAY_MS = 60;

/**
 * @template Item
 * @typedef {object} TableOptions
 * @property {string} id
 * @property {string} label
 * @property {"grid" | "treegrid"} [role]
 * @property {number} [pageRows] How many rows are loaded at a time. Default: 100.
 * @property {number} [rowPx] The height of every row. Default: the style sheet's `--row-height`.
 * @property {() => (Child | Child[])[]} heads The `th` elements, asked for whenever a list is shown.
 * @property {(item: Item, index: number) => HTMLTableRowElement} row
 * @property {(item: Item, byKey: boolean) => void} [onSelect] After a click or a move by key.
 * @property {(event: KeyboardEvent) => boolean} [onKey] In place of the table's own `onKey`.
 * @property {(item: Item) => void} [onOpen] After Enter or a double click.
 * @property {(error: unknown) => void} onFailure A page that was scrolled to did not load.
 */

/** @template Item */
export class WindowedTable {
  #options;
  #rowPx = 24;
  #head = element("tr", { "aria-rowindex": 1 });
  #body = element("tbody");
  #table;
  #extent;
  /** @type {RowPages<Item> | null} */
  #pages = null;
  /** @type {RowPages<Item> | null} The list that is loading to replace it. */
  #nextPages = null;
  /** @type {Map<number, HTMLTableRowElement>} The rows that are drawn, by index. */
  #rows = new Map();
  /** How far the rows are scrolled. The browser forgets that while the table is off the page. */
  #topPx = 0;
  #scrollTop = 0;
  #loadTimer = 0;
  selectedIndex = -1;

  /** @param {TableOptions<Item>} options */
  constructor(options) {
    const { id, label, role = "grid", rowPx } = options;
    this.#options = options;
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.target !== this.#table || event.altKey) return;
      if (options.onKey ? options.onKey(event) : this.onKey(event)) event.preventDefault();
    };
    const attributes = { id, role, class: "grid", tabindex: 0, "aria-label": label, onkeydown };
    this.#table = element("table", attributes, element("thead", {}, this.#head), this.#body);
    this.#extent = element("div", { class: "grid-extent" }, this.#table);
    const onscroll = () => this.#onScroll();
    /** @type {HTMLElement} */
    this.element = element("div", { class: "grid-scroller", onscroll }, this.#extent);
    if (rowPx) this.element.style.setProperty("--row-height", `${rowPx}px`);
    new ResizeObserver(() => this.redraw()).observe(this.element);
  }

  get count() {
    return this.#pages?.count ?? 0;
  }

  /**
   * Replaces the list, once the rows to show have arrived. It rejects if they do not load, and
   * the earlier list then stays. Sorting and searching are a matter of passing another `load`.
   * @param {LoadPage<Item>} load
   * @param {"top" | "same" | "selection"} [place] Where to scroll to. "selection" moves no further
   *   than it must.
   * @returns {Promise<boolean>} False if a later call or `cancel` came first.
   */
  async show(load, place = "top") {
    this.cancel();
    this.#readRowHeight();
    const pages = (this.#nextPages = new RowPages(load, this.#options.pageRows));
    let topPx = place === "top" ? 0 : this.#topPx;
    try {
      await pages.need(...this.#window(topPx, Infinity));
      if (place === "selection") topPx = this.#topToShow(pages.selected, topPx);
      topPx = Math.min(topPx, this.#maxTopPx(pages.count));
      await pages.need(...this.#window(topPx, pages.count));
    } catch (error) {
      if (!pages.abandoned) throw error;
    }
    if (pages.abandoned) return false;
    this.#pages?.abandon();
    [this.#pages, this.#nextPages, this.#topPx] = [pages, null, topPx];
    this.selectedIndex = pages.selected;
    this.#rows.clear();
    this.#body.replaceChildren();
    this.#table.setAttribute("aria-rowcount", String(pages.count + 1));
    fill(this.#head, ...this.#options.heads());
    this.redraw();
    return true;
  }

  /** Abandons a `show` that is still loading. */
  cancel() {
    this.#nextPages?.abandon();
  }

  /** @param {number} index Gives undefined if that row is not loaded. */
  at(index) {
    return this.#pages?.at(index);
  }

  /** @param {(item: Item) => boolean} accepts Gives -1 if it accepts no loaded row. */
  findIndex(accepts) {
    return this.#pages?.findIndex(accepts) ?? -1;
  }

  /** @param {number} index Of the row to mark and scroll to; -1 for none. */
  select(index) {
    if (index === this.selectedIndex) return;
    this.selectedIndex = index;
    this.#topPx = this.#topToShow(index, this.#topPx);
    this.redraw();
  }

  /** @param {number} index Of a row to select as a key would, with a call of `onSelect`. */
  async moveTo(index) {
    const pages = this.#pages;
    if (!pages || index < 0 || index >= pages.count) return;
    this.selectedIndex = -1;
    this.select(index);
    if (!pages.at(index)) await this.#need(index, index + 1);
    const item = pages.at(index);
    if (item && pages === this.#pages && index === this.selectedIndex)
      this.#options.onSelect?.(item, true);
  }

  focus() {
    this.#table.focus({ preventScroll: true });
  }

  /**
   * The table calls this itself while it has the focus.
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key meant something.
   */
  onKey({ key, target }) {
    const { onOpen } = this.#options;
    const item = this.at(this.selectedIndex);
    const pageRows = Math.max(1, Math.floor(this.#viewPx / this.#rowPx) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows };
    const step = { ...steps, End: Infinity, Home: -Infinity }[key];
    if (step) this.moveTo(clamp(this.selectedIndex + step, 0, this.count - 1));
    else if (key === "Enter" && target === this.#table && item && onOpen) onOpen(item);
    else return false;
    return true;
  }

  /** Draws the rows in sight. Call it after putting the element on the page again. */
  redraw() {
    this.#readRowHeight();
    const heightPx = Math.min(this.count * this.#rowPx, MAX_HEIGHT_PX);
    this.#extent.style.height = `${HEAD_PX + heightPx}px`;
    this.#topPx = Math.min(this.#topPx, this.#maxTopPx(this.count));
    this.element.scrollTop = this.#topPx / this.#scale;
    this.#scrollTop = this.element.scrollTop;
    this.#draw();
  }

  /** The height may change with the window's size. The same row then stays at the top. */
  #readRowHeight() {
    const rowPx = parseFloat(getComputedStyle(this.element).getPropertyValue("--row-height"));
    if (!rowPx) return;
    this.#topPx *= rowPx / this.#rowPx;
    this.#rowPx = rowPx;
  }

  #onScroll() {
    const { scrollTop } = this.element;
    if (scrollTop === this.#scrollTop) return;
    this.#scrollTop = scrollTop;
    this.#topPx = scrollTop * this.#scale;
    this.#draw();
  }

  #draw() {
    const [first, end] = this.#window(this.#topPx, this.count);
    /** @type {HTMLTableRowElement[]} */
    const rows = [];
    const earlier = this.#rows;
    this.#rows = new Map();
    for (let index = first; index < end; index++) {
      const item = this.at(index);
      const row = earlier.get(index) ?? this.#row(item, index);
      if (item) this.#rows.set(index, row);
      row.ariaSelected = index === this.selectedIndex ? "true" : null;
      rows.push(row);
    }
    keepChildren(this.#body, rows);
    const shiftPx = first * this.#rowPx + this.#scrollTop - this.#topPx;
    this.#extent.style.paddingTop = `${Math.max(0, shiftPx)}px`;
    const active = this.#rows.get(this.selectedIndex);
    if (active) this.#table.setAttribute("aria-activedescendant", active.id);
    else this.#table.removeAttribute("aria-activedescendant");
    const isComplete = this.#rows.size === rows.length;
    this.#table.ariaBusy = String(!isComplete);
    if (isComplete || this.#loadTimer) return;
    this.#loadTimer = setTimeout(() => {
      this.#loadTimer = 0;
      this.#need(...this.#window(this.#topPx, this.count));
    }, LOAD_DELAY_MS);
  }

  /**
   * @param {Item | undefined} item
   * @param {number} index
   */
  #row(item, index) {
    const { id, row: build, onSelect, onOpen } = this.#options;
    const row = item ? build(item, index) : element("tr", {}, element("td", { colspan: 99 }));
    row.id = `${id}-row-${index}`;
    row.setAttribute("aria-rowindex", String(index + 2));
    if (!item) return row;
    row.addEventListener("click", ({ defaultPrevented }) => {
      if (defaultPrevented) return;
      this.selectedIndex = index;
      this.#draw();
      onSelect?.(item, false);
    });
    row.addEventListener("dblclick", (event) => event.defaultPrevented || onOpen?.(item));
    return row;
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  async #need(first, end) {
    const pages = this.#pages;
    try {
      await pages?.need(first, end);
      this.#draw();
    } catch (error) {
      if (!pages?.abandoned) this.#options.onFailure(error);
    }
  }

  /**
   * The first row to draw, and one past the last. The table may yet grow to the window's height.
   * @param {number} topPx
   * @param {number} count
   * @returns {[number, number]}
   */
  #window(topPx, count) {
    const first = Math.max(0, Math.floor(topPx / this.#rowPx) - SPARE_ROWS);
    const end = Math.ceil((topPx + Math.max(this.#viewPx, innerHeight)) / this.#rowPx) + SPARE_ROWS;
    return [first, Math.min(end, count)];
  }

  /**
   * A row nearby is scrolled just into sight, and one further away to the middle.
   * @param {number} index
   * @param {number} topPx
   */
  #topToShow(index, topPx) {
    if (index < 0) return topPx;
    const [rowPx, viewPx] = [this.#rowPx, this.#viewPx];
    const nearestPx = clamp(topPx, (index + 2) * rowPx - viewPx, (index - 1) * rowPx);
    const isFar = Math.abs(nearestPx - topPx) > viewPx;
    return Math.max(0, isFar ? index * rowPx - viewPx / 2 : nearestPx);
  }

  get #viewPx() {
    return Math.max(this.element.clientHeight - HEAD_PX, 3 * this.#rowPx);
  }

  /** @param {number} count */
  #maxTopPx(count) {
    return Math.max(0, count * this.#rowPx - this.#viewPx);
  }

  /** How far the rows move for each pixel of scrolling. */
  get #scale() {
    return Math.max(1, this.#maxTopPx(this.count) / (MAX_HEIGHT_PX - this.#viewPx));
  }
}

/**
 * Rows that stay are not moved, since that would lose a click or the focus in them.
 * @param {HTMLElement} parent
 * @param {Element[]} children
 */
function keepChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/**
 * The head of a column that the server can sort by.
 * @param {string} label
 * @param {"ascending" | "descending" | null} order Null unless the list is sorted by this column.
 * @param {() => void} onclick
 * @param {Attributes} [attributes]
 */
export function sortHead(label, order, onclick, attributes = {}) {
  const control = { class: "sort", "data-focus": `sort ${label}`, onclick };
  const button = element("button", control, label, icon("chevron"));
  return element("th", { ...attributes, "aria-sort": order }, button);
}
