// What the dialogs that make signed links share.

import { page } from "../api/page.js";
import { requestJson } from "../api/request.js";
import { field } from "./dialog.js";
import { element } from "./dom.js";

/** @import { Params } from "../api/types.js" */

const LIFETIMES = [
  ["", "Until it is ended"],
  ["365d", "For a year"],
  ["90d", "For 90 days"],
  ["30d", "For 30 days"],
  ["7d", "For a week"],
  ["1d", "For a day"],
];

/** A server without tokens signs nothing, so there it has no element. */
export function lifetimeField(initial = "") {
  const options = LIFETIMES.map(([value, text]) => element("option", { value }, text));
  const select = element("select", {}, options);
  select.value = initial;
  return {
    element: page.needsToken && field("The link works", select),
    chosen: () => select.value || null,
  };
}

/** The start of a sentence that goes on with what the link shows. */
export function whoWillSee() {
  return page.needsToken
    ? "Anyone who has the code or can open a page with it will see, without signing in,"
    : "Anyone who can reach this server will see";
}

/**
 * What a link needs in order to work without a cookie.
 * @param {object} target The body of `POST /api/v1/links`.
 * @returns {Promise<Params>}
 */
export async function signatureParams(target) {
  if (!page.needsToken) return [];
  const link = await requestJson(`${page.base}/api/v1/links`, { method: "POST", body: target });
  return [["signature", link.signature]];
}
