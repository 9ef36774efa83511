// The server's lists, for a menu that has to offer every item.

import { page } from "./page.js";
import { requestJson, withParams } from "./request.js";

/** @import { Params } from "./types.js" */

/**
 * Reads all of a list's pages.
 * @param {"labels" | "mappings" | "profiles"} name Of its route, and of the items in a reply.
 * @param {Params} [filter]
 * @returns {Promise<any[]>}
 */
export async function listAll(name, filter = []) {
  const items = [];
  for (;;) {
    const url = withParams(`${page.base}/api/v1/${name}`, [...filter, ["limit", 0], ["offset", items.length]]);
    const reply = await requestJson(url);
    items.push(...reply[name]);
    if (!reply[name].length || items.length >= reply.total) return items;
  }
}
