// The address of the page that shows many traces as one.

import { page } from "../api/page.js";
import { withParams } from "../api/request.js";
import { toParams } from "../logic/state.js";

/** @param {Record<string, string | string[]>} choice */
export function mergedUrl(choice) {
  return withParams(`${page.base}/t/merged`, toParams(choice));
}
