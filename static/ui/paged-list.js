// One of the server's lists, a page at a time. Its place is not kept in the URL.

import { Loader } from "../api/loader.js";
import { page } from "../api/page.js";
import { requestJson, withParams } from "../api/request.js";
import { element, fill } from "./dom.js";
import { offsetWithin, pager } from "./pager.js";
import { failedList } from "./widgets.js";

/** @import { Params } from "../api/types.js" */

const PAGE_SIZE = 5;

/** @template Item */
export class PagedList {
  element = element("div");
  #loader = new Loader();
  #options;
  #offset = 0;
  /** @type {Params} */
  #params = [];

  /**
   * @param {object} options
   * @param {string} options.name Of its route, and of the items in a reply.
   * @param {string} options.nothing Shown when it is empty.
   * @param {(item: Item) => HTMLElement} options.row
   * @param {(total: number, isPaged: boolean) => void} [options.onShown]
   */
  constructor(options) {
    this.#options = options;
  }

  /** @param {Params} params */
  filter(params) {
    this.#params = params;
    this.reload(0);
  }

  reload(offset = this.#offset) {
    this.#offset = offset;
    const url = withParams(`${page.base}/api/v1/${this.#options.name}`, [
      ...this.#params,
      ["limit", PAGE_SIZE],
      ["offset", offset],
    ]);
    this.#loader.cancel();
    this.#loader.load(
      url,
      (signal) => requestJson(url, { signal }),
      (reply) => this.#show(reply),
      (error) => fill(this.element, failedList(error, () => this.reload())),
    );
  }

  /** @param {any} reply */
  #show(reply) {
    const { name, nothing, row, onShown } = this.#options;
    if (offsetWithin(reply) !== reply.offset) return this.reload(offsetWithin(reply));
    const controls = pager(reply, (offset) => this.reload(offset));
    fill(
      this.element,
      reply.total
        ? element("ul", { class: "card traces" }, reply[name].map(row))
        : element("p", { class: "card empty muted" }, nothing),
      element("div", { class: "pages" }, controls),
    );
    onShown?.(reply.total, controls.length > 0);
  }
}
