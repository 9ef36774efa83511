// A row of the tree table, in a page that the `flame` route has sent.

/** @import { TablePage } from "../api/types.js" */
/** @import { CallTree } from "./call-tree.js" */
/** @import { Page } from "./row-pages.js" */
/** @import { Frame } from "./scene.js" */

export class TreeRow {
  #table;

  /**
   * A reply also holds the selected row, and the ancestors of its rows.
   * @param {CallTree} tree
   * @param {number} offset
   * @param {number} limit
   * @returns {Page<TreeRow>}
   */
  static pageOf(tree, offset, limit) {
    const rows = tree.nodes.key.map((_, index) => new TreeRow(tree, index));
    return {
      items: rows.filter(({ place }) => place >= offset && place < offset + limit),
      count: tree.reply.table?.row_count ?? 0,
      selected: rows[tree.reply.selected ?? -1]?.place,
    };
  }

  /**
   * @param {CallTree} tree
   * @param {number} index Among its nodes.
   */
  constructor(tree, index) {
    const table = (this.#table = /** @type {TablePage} */ (tree.reply.table));
    this.tree = tree;
    this.index = index;
    this.frame = /** @type {Frame} */ (tree.frame(index));
    this.key = tree.nodes.key[index];
    /** In the whole table. */
    this.place = table.row[index];
    this.parentPlace = table.row[tree.nodes.parent[index]] ?? -1;
    this.canOpen = tree.nodes.children[index] > 0;
    this.isOpen = table.end_row[index] > this.place + 1;
    /** The keys that open the table as it is. A key opens its row and that row's ancestors. */
    this.openKeys = table.open_key;
  }

  /** The keys that open the table with this row closed if it is open, and open if it is closed. */
  toggledKeys() {
    if (!this.isOpen) return [...this.openKeys, this.key];
    const { open_row: places, end_row: ends } = this.#table;
    const outside = this.openKeys.filter((_, i) => places[i] < this.place || places[i] >= ends[this.index]);
    return outside.concat(this.tree.nodes.key[this.tree.nodes.parent[this.index]] ?? []);
  }
}
