// A table whose rows are selected with the pointer or the keys. The Tree and Methods tabs use it.

import { clamp } from "../logic/viewport.js";
import { element, fill } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

const PAGE_ROWS = 15;

export class Grid {
  #head = element("tr");
  #body = element("tbody");
  #table;
  #id;
  selectedIndex = -1;

  /**
   * @param {string} id
   * @param {"grid" | "treegrid"} role
   * @param {string} label
   */
  constructor(id, role, label) {
    this.#id = id;
    const attributes = { id, role, class: "grid", tabindex: 0, "aria-label": label };
    this.#table = element("table", attributes, element("thead", {}, this.#head), this.#body);
    this.element = element("div", { class: "grid-scroller" }, this.#table);
  }

  /**
   * @param {Child[]} heads
   * @param {HTMLTableRowElement[]} rows
   */
  show(heads, rows) {
    fill(this.#head, heads);
    fill(this.#body, rows);
    rows.forEach((row, index) => (row.id = `${this.#id}-row-${index}`));
    this.selectedIndex = -1;
  }

  /** @param {number} index -1 for none. */
  select(index) {
    if (index === this.selectedIndex) return;
    this.#body.rows[this.selectedIndex]?.removeAttribute("aria-selected");
    this.selectedIndex = index;
    const row = this.#body.rows[index];
    this.#table.setAttribute("aria-activedescendant", row?.id ?? "");
    if (!row) return;
    row.setAttribute("aria-selected", "true");
    // scrollIntoView would scroll sideways too, and an embed's host page with it.
    const { scrollTop, clientHeight } = this.element;
    const lowestTop = row.offsetTop + 2 * row.offsetHeight - clientHeight;
    this.element.scrollTop = Math.min(
      Math.max(scrollTop, lowestTop),
      row.offsetTop - 2 * this.#head.offsetHeight,
    );
  }

  /**
   * The row that a key leads to, or null if it is not a key for moving.
   * @param {string} key
   */
  indexAfter(key) {
    const last = this.#body.rows.length - 1;
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_ROWS,
      PageUp: -PAGE_ROWS,
      End: Infinity,
      Home: -Infinity,
    }[key];
    return step && last >= 0 ? clamp(this.selectedIndex + step, 0, last) : null;
  }
}
