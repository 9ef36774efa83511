// The rows of a long list, of which only the pages that were needed lately are loaded.

const DEFAULT_PAGE_ROWS = 100;
const MAX_PAGES = 30;

/**
 * @template Item
 * @typedef {object} Page
 * @property {Item[]} items
 * @property {number} count The length of the whole list.
 * @property {number | null} [selected] The place of the selected item in the whole list.
 */

/**
 * @template Item
 * @typedef {(offset: number, limit: number, signal: AbortSignal) => Promise<Page<Item>>} LoadPage
 */

/** @template Item */
export class RowPages {
  #load;
  #pageRows;
  #controller = new AbortController();
  /** @type {Map<number, Promise<void>>} By page number, the oldest first. */
  #requests = new Map();
  /** @type {Map<number, Item[]>} */
  #pages = new Map();
  count = 0;
  selected = -1;

  /** @param {LoadPage<Item>} load */
  constructor(load, pageRows = DEFAULT_PAGE_ROWS) {
    this.#load = load;
    this.#pageRows = pageRows;
  }

  /**
   * @param {number} index
   * @returns {Item | undefined} Undefined until it is loaded.
   */
  at(index) {
    return this.#pages.get(Math.floor(index / this.#pageRows))?.[index % this.#pageRows];
  }

  /**
   * @param {(item: Item) => boolean} accepts
   * @returns {number} -1 if it accepts none of the loaded items.
   */
  findIndex(accepts) {
    for (const [page, items] of this.#pages) {
      const index = items.findIndex(accepts);
      if (index >= 0) return page * this.#pageRows + index;
    }
    return -1;
  }

  /**
   * Loads what is missing of these rows.
   * @param {number} first
   * @param {number} end One past the last.
   */
  async need(first, end) {
    const requests = [];
    for (let page = Math.floor(first / this.#pageRows); page * this.#pageRows < end; page++) {
      const request = this.#requests.get(page) ?? this.#request(page);
      this.#requests.delete(page);
      this.#requests.set(page, request);
      requests.push(request);
    }
    for (const page of [...this.#requests.keys()].slice(0, -MAX_PAGES)) {
      this.#requests.delete(page);
      this.#pages.delete(page);
    }
    await Promise.all(requests);
  }

  abandon() {
    this.#controller.abort();
  }

  get abandoned() {
    return this.#controller.signal.aborted;
  }

  /** @param {number} page */
  async #request(page) {
    try {
      const offset = page * this.#pageRows;
      const reply = await this.#load(offset, this.#pageRows, this.#controller.signal);
      this.#pages.set(page, reply.items);
      this.count = reply.count;
      this.selected = reply.selected ?? -1;
    } catch (error) {
      this.#requests.delete(page);
      throw error;
    }
  }
}
